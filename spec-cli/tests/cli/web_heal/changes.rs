//! Changes to a page, each of which breaks a locator. All heal with no model.

use super::Scene;

struct Change {
    what: &'static str,
    /// A part of a form, before and after.
    html: [&'static str; 2],
    /// Each element that these use must be lost, and then healed.
    steps: &'static str,
    /// What the changed form must then send.
    sends: &'static str,
}

const fn change(
    what: &'static str,
    html: [&'static str; 2],
    steps: &'static str,
    sends: &'static str,
) -> Change {
    Change { what, html, steps, sends }
}

#[rustfmt::skip]
const CHANGES: [Change; 24] = [
    change("an id renamed",
        ["<label for=vessel>Vessel</label><input id=vessel name=vessel>",
         "<label for=ship>Vessel</label><input id=ship name=vessel>"],
        "fill vessel Asa", "vessel=Asa"),
    change("id, name and label changed together",
        ["<label>Email <input id=email name=email type=email></label>",
         "<label>Where can we reach you? <input id=f1 name=contact type=email></label>"],
        "fill email a@b.no", "contact=a%40b.no"),
    change("ids swapped",
        ["<label>Port <input id=a name=port></label><label>Berth <input id=b name=berth></label>",
         "<label>Port <input id=b name=port></label><label>Berth <input id=a name=berth></label>"],
        "fill port Oslo; fill berth 7", "port=Oslo&berth=7"),
    change("a select renamed and relabelled",
        ["<label>Deck <select id=deck name=deck><option>Upper<option>Lower</select></label>",
         "<label>Level <select id=level name=level><option>Upper<option>Lower</select></label>"],
        "select deck Lower", "level=Lower"),
    change("a button turned into an input",
        ["<button type=button id=ring onclick='form.rung.value=1'>Ring</button><input type=hidden name=rung>",
         "<input type=button value=Ring onclick='form.rung.value=1'><input type=hidden name=rung>"],
        "click ring", "rung=1"),
    change("wrappers around twins known by their places",
        ["<fieldset><legend>Fore</legend><input title=Draught oninput='this.name=`fore`'></fieldset><fieldset><legend>Aft</legend><input title=Draught oninput='this.name=`aft`'></fieldset>",
         "<fieldset><legend>Fore</legend><div><input title=Draught oninput='this.name=`fore`'></div></fieldset><fieldset><legend>Aft</legend><div><input title=Draught oninput='this.name=`aft`'></div></fieldset>"],
        "fill draught 4; fill draught_2 5", "fore=4&aft=5"),
    change("an id turned into one of React's",
        ["<label for=cargo>Cargo</label><input id=cargo name=cargo>",
         "<label for=:r1:>Cargo</label><input id=:r1: name=cargo>"],
        "fill cargo fish", "cargo=fish"),
    change("translated and reordered",
        ["<label>First name <input name=first></label><label>Last name <input name=last></label>",
         "<label>Nachname <input name=n1></label><label>Vorname <input name=n2></label>"],
        "fill first_name Ada; fill last_name King", "n1=King&n2=Ada"),
    change("a label turned into a placeholder",
        ["<label>Call sign <input id=call name=call></label>", "<input name=q7 placeholder='Call sign'>"],
        "fill call_sign LM1", "q7=LM1"),
    change("a radio group renamed and reordered",
        ["<label><input type=radio name=tide value=ebb>Ebb</label><label><input type=radio name=tide value=flood>Flood</label>",
         "<label><input type=radio name=water value=2>Flood</label><label><input type=radio name=water value=1>Ebb</label>"],
        "check ebb", "water=1"),
    change("a checkbox reworded",
        ["<label><input type=checkbox id=terms name=terms>I accept the terms</label>",
         "<label><input type=checkbox id=agree name=agree>Agree to our conditions</label>"],
        "check i_accept_the_terms", "agree=on"),
    change("a test id renamed",
        ["<label>Tonnage <input data-testid=tonnage name=tonnage></label>",
         "<label>Tonnage <input data-testid=gt name=gt></label>"],
        "fill tonnage 90", "gt=90"),
    change("a name nested in a model",
        ["<label>Skipper <input name=skipper></label>", "<label>Master <input name=boat[skipper]></label>"],
        "fill skipper Bo", "boat%5Bskipper%5D=Bo"),
    change("an input turned into a text area",
        ["<label>Message <input name=message></label>", "<label>Your comments <textarea name=body></textarea></label>"],
        "fill message Hi", "body=Hi"),
    change("a number reworded and renamed",
        ["<label>Age <input id=age name=age type=number min=18 max=120></label>",
         "<label>How old are you? <input id=y name=y type=number min=18 max=120></label>"],
        "fill age 40", "y=40"),
    change("twins whose sections changed places",
        ["<fieldset><legend>Billing</legend><label>Street <input name=s1></label></fieldset><fieldset><legend>Shipping</legend><label>Street <input name=s2></label></fieldset>",
         "<fieldset><legend>Shipping</legend><label>Street <input name=t1></label></fieldset><fieldset><legend>Billing</legend><label>Street <input name=t2></label></fieldset>"],
        "fill street Bill; fill street_2 Ship", "t1=Ship&t2=Bill"),
    change("a hidden copy left behind",
        ["<label>Engine <input id=engine name=engine></label>",
         "<label hidden>Engine <input id=engine></label><label>Engine <input id=motor name=engine></label>"],
        "fill engine V8", "engine=V8"),
    change("a button reworded",
        ["<button type=button onclick='form.added.value=1'>Add crew</button><input type=hidden name=added>",
         "<button type=button onclick='form.added.value=1'>Add a crew member</button><input type=hidden name=added>"],
        "click add_crew", "added=1"),
    change("twins known by their places, reordered",
        ["<fieldset><legend>Main</legend><input title=Sail oninput='this.name=`main`'></fieldset><fieldset><legend>Jib</legend><input title=Sail oninput='this.name=`jib`'></fieldset>",
         "<fieldset><legend>Jib</legend><input title=Sail oninput='this.name=`jib`'></fieldset><fieldset><legend>Main</legend><input title=Sail oninput='this.name=`main`'></fieldset>"],
        "fill sail 30; fill sail_2 20", "jib=20&main=30"),
    change("a like field put before it",
        ["<label>Phone <input id=phone name=phone type=tel></label>",
         "<label>Emergency phone <input name=sos type=tel></label><label>Telephone <input name=tel type=tel></label>"],
        "fill phone 555", "sos=&tel=555"),
    change("an id that is no longer unique",
        ["<label>Anchor <input id=anchor name=anchor></label>", "<label id=anchor>Anchor <input id=anchor name=anchor></label>"],
        "fill anchor up", "anchor=up"),
    change("a link reworded and renamed",
        ["<a id=tides href=#tides onclick='document.forms[0].seen.value=1'>Tides</a><input type=hidden name=seen>",
         "<a id=nav-3 href=#tides onclick='document.forms[0].seen.value=1'>High water</a><input type=hidden name=seen>"],
        "click tides", "seen=1"),
    change("a label turned into an ARIA label, with a hashed id",
        ["<label>Password <input id=password name=password type=password></label>",
         "<input id=x9f3a1c name=pw type=password aria-label='Choose a passphrase'>"],
        "fill password s3", "pw=s3"),
    change("a field that a script now adds",
        ["<label>Radio channel <input id=channel name=channel></label>",
         "<p id=late></p><script>setTimeout(() => late.innerHTML = '<label>VHF channel <input name=vhfChannel></label>', 200)</script>"],
        "fill radio_channel 16", "vhfChannel=16"),
];

#[test]
fn all_heal_at_once() {
    let form = |side: usize| {
        let parts: String = CHANGES.iter().map(|change| change.html[side]).collect();
        format!("<form method=post>{parts}<button id=send>Send</button></form>")
    };
    let join =
        |part: fn(&Change) -> &str, with| CHANGES.iter().map(part).collect::<Vec<_>>().join(with);
    let steps = join(|change| change.steps, "; ");
    let scene = Scene::planned(&form(0), &format!("{steps}; click send; expect_text - Thank you"));

    let summary = scene.run_on(&form(1)).exits(0).stdout;
    for change in &CHANGES {
        for key in change.steps.split("; ").map(|step| step.split(' ').nth(1).unwrap()) {
            assert!(summary.contains(&format!("\n+ {key}: ")), "{}: {summary}", change.what);
        }
    }
    assert_eq!(scene.site.posts(), [join(|change| change.sends, "&")]);
    scene.assert_healed(&summary);
}
