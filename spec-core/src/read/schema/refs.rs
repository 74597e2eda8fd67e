//! Finds what `$ref` names, in this document or a file beside it. Nothing is fetched.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use percent_encoding::percent_decode_str;

use super::pointer::resolve;
use super::reach::{MAX_DEPTH, circle};
use super::resources::{Resources, dynamic_anchor, split};
use super::tree::{Dialect, Id, Likeness, Schema, Tree};
use super::vocabulary::Edition;
use crate::error::{Error, Note, Notes, Span};
use crate::read::detect::parse_tree;
use crate::read::{Data, Fence, Node, is_on_another_share, read_file};

/// How many files of a folder are searched for an `$id`.
const MOST_SEARCHED: usize = 200;

/// A document, and a pointer into it.
type Address = (usize, String);

/// Where a schema stands, as far as its meaning depends on that.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    pub document: usize,
    pub edition: Option<Edition>,
    /// For each dynamic anchor, the outermost one on the way here, which is the one that counts.
    anchors: Vec<(String, Address)>,
}

struct Document {
    root: Arc<Node>,
    path: Option<PathBuf>,
    resources: Resources,
}

impl Document {
    fn new(mut root: Node, path: Option<PathBuf>, dialect: Dialect) -> Document {
        let resources = Resources::gather(&mut root, path.as_deref(), dialect);
        Document { root: Arc::new(root), path, resources }
    }
}

/// The documents of one source, and the schemas read from them so far.
pub(crate) struct Schemas {
    pub(super) dialect: Dialect,
    documents: Vec<Document>,
    schemas: Vec<Arc<Schema>>,
    /// By origin and pointer.
    known: HashMap<(Origin, String), Id>,
    /// The number of each schema's text.
    texts: HashMap<(Origin, String), usize>,
    /// Targets that have an id, and whose keywords are still to be read.
    waiting: Vec<(Id, Origin, Node)>,
    /// The folders that have been searched, each with the URI.
    searched: HashSet<(PathBuf, String)>,
    fence: Fence,
}

impl Schemas {
    pub fn new(root: Node, dialect: Dialect, path: Option<&Path>, fence: Fence) -> Schemas {
        let path = path.map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        Schemas {
            dialect,
            documents: vec![Document::new(root, path, dialect)],
            schemas: Vec::new(),
            known: HashMap::new(),
            texts: HashMap::new(),
            waiting: Vec::new(),
            searched: HashSet::new(),
            fence,
        }
    }

    /// The source's own document. Only schemas that are taken from this have the right references.
    pub fn root(&self) -> Arc<Node> {
        self.documents[0].root.clone()
    }

    /// The other files that have been read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.documents[1..].iter().filter_map(|document| document.path.clone()).collect()
    }

    /// What the node stands for, through any chain of references.
    pub fn follow(&mut self, node: &Node) -> Result<Node, Note> {
        let (mut document, mut node) = (0, node.clone());
        for _ in 0..MAX_DEPTH {
            let Some(reference) = node.get("$ref") else { return Ok(node) };
            let pointer;
            (document, pointer) =
                self.locate(document, reference).map_err(|note| Note { is_error: true, ..note })?;
            node = self.find(document, &pointer, reference)?;
            if let Some(path) = self.documents[document].path.as_ref().filter(|_| document > 0) {
                anchor_references(&mut node, path);
                document = 0;
            }
        }
        Err(circle(node.span))
    }

    pub(super) fn add(&mut self, schema: Schema) -> Id {
        self.schemas.push(Arc::new(schema));
        self.schemas.len() - 1
    }

    /// The id of a reference's target, which is read later so that chains need no recursion. The
    /// note is only a warning if the target may well exist, in a file that is not at hand.
    pub(super) fn refer(&mut self, from: &Origin, reference: &Node) -> Result<Id, Note> {
        let address = self.locate(from.document, reference)?;
        self.target(from, address, reference)
    }

    /// The same for `$dynamicRef` and `$recursiveRef`, whose target an outer schema may replace.
    pub(super) fn refer_dynamically(
        &mut self,
        from: &Origin,
        reference: &Node,
    ) -> Result<Id, Note> {
        let (document, pointer) = self.locate(from.document, reference)?;
        let name = resolve(&self.documents[document].root, &pointer).and_then(dynamic_anchor);
        let outer = from.anchors.iter().find(|(own, _)| Some(own.as_str()) == name);
        let address = outer.map_or((document, pointer), |(_, address)| address.clone());
        self.target(from, address, reference)
    }

    fn target(&mut self, from: &Origin, address: Address, reference: &Node) -> Result<Id, Note> {
        let key = (self.enter(from, address.0, &address.1), address.1);
        if let Some(&id) = self.known.get(&key) {
            return Ok(id);
        }
        let target = self.find(address.0, &key.1, reference)?;
        let name = key.1.rsplit('/').next().filter(|name| !name.is_empty()).map(str::to_owned);
        let id = self.add(Schema { name, ..Schema::default() });
        self.waiting.push((id, key.0.clone(), target));
        self.known.insert(key, id);
        Ok(id)
    }

    /// The origin of the schema at this pointer, for a reference that comes from `from`.
    pub(super) fn enter(&self, from: &Origin, document: usize, pointer: &str) -> Origin {
        let mut anchors = from.anchors.clone();
        for (name, at) in self.documents[document].resources.dynamic_anchors(pointer) {
            if anchors.iter().all(|(outer, _)| outer != name) {
                anchors.push((name.to_owned(), (document, at.to_owned())));
            }
        }
        anchors.sort();
        Origin { document, edition: self.edition_at(document, pointer), anchors }
    }

    /// The `discriminator` of a reference's target, or of a schema that the target extends through
    /// `allOf`, unless that one is a union. It comes with its origin, and whether it is the target's.
    pub(super) fn parent(
        &mut self,
        from: &Origin,
        reference: &Node,
    ) -> Option<(Origin, Node, bool)> {
        let mut pending = vec![(from.document, reference.clone())];
        for step in 0..MAX_DEPTH {
            let (document, reference) = pending.pop()?;
            let (document, pointer) = self.locate(document, &reference).ok()?;
            let node = resolve(&self.documents[document].root, &pointer)?;
            if node.get("oneOf").or(node.get("anyOf")).is_some() {
                return None;
            }
            if let Some(discriminator) = node.get("discriminator") {
                return Some((
                    self.enter(from, document, &pointer),
                    discriminator.clone(),
                    step == 0,
                ));
            }
            if let Some(Data::Array(parts)) = node.get("allOf").map(|list| &list.data) {
                pending.extend(
                    parts.iter().filter_map(|it| Some((document, it.get("$ref")?.clone()))),
                );
            }
        }
        None
    }

    pub(super) fn likeness(&mut self, origin: &Origin, text: String) -> Likeness {
        let next = self.texts.len();
        Likeness::Text(*self.texts.entry((origin.clone(), text)).or_insert(next))
    }

    /// A target that is still to be read: its id, its origin and its keywords.
    pub(super) fn next_waiting(&mut self) -> Option<(Id, Origin, Node)> {
        self.waiting.pop()
    }

    /// Gives a target its keywords. It keeps the name that its reference gave it.
    pub(super) fn define(&mut self, id: Id, schema: Schema) {
        let name = self.schemas[id].name.clone();
        self.schemas[id] = Arc::new(Schema { name, ..schema });
    }

    pub(super) fn tree_from(&self, root: Id) -> Tree {
        Tree { schemas: self.schemas.clone(), root }
    }

    /// A file that names no draft is in that of the source.
    fn edition_at(&self, document: usize, pointer: &str) -> Option<Edition> {
        let own = self.documents[document].resources.edition_at(pointer);
        own.or_else(|| self.documents[0].resources.edition_at(""))
    }

    /// The document that a reference names, and the pointer into it.
    fn locate(&mut self, from: usize, reference: &Node) -> Result<(usize, String), Note> {
        let text = reference
            .as_str()
            .ok_or_else(|| reference.mismatch("a string", r##"write "#/$defs/Name""##))?;
        let (address, fragment) = split(text);
        let (document, resource) = match self.resource(from, address) {
            Some(found) => found,
            None => (self.open(from, address, reference)?, String::new()),
        };
        let pointer = self.documents[document].resources.within(&resource, &fragment);
        Ok((document, pointer.ok_or_else(|| names_nothing(reference))?))
    }

    /// The document and the pointer of the schema with this `$id`. A file may name one that is in
    /// itself or in the source.
    fn resource(&self, from: usize, address: &str) -> Option<(usize, String)> {
        let uri = self.documents[from].resources.uri_of(address);
        [from, 0].into_iter().find_map(|document| {
            Some((document, self.documents[document].resources.pointer_to(&uri)?.to_owned()))
        })
    }

    /// The document in the file at this address, which is read the first time.
    fn open(&mut self, from: usize, address: &str, reference: &Node) -> Result<usize, Note> {
        let text = reference.as_str().unwrap_or_default();
        let refuse = |why: String, hint: &str| {
            Note::error(reference.span, format!("`{text}` cannot be followed: {why}"), hint)
        };
        let remote = || {
            let hint = "save that schema beside this one, with its `$id`";
            refuse("Casewise fetches nothing".into(), hint).into_warning()
        };
        let folder =
            self.documents[from].path.as_deref().and_then(Path::parent).map(Path::to_owned);
        let uri = self.documents[from].resources.uri_of(address);
        if address.contains("://") || address.starts_with("urn:") || address.starts_with("//") {
            return folder.and_then(|it| self.search(&it, &uri, reference.span)).ok_or_else(remote);
        }
        let Some(folder) = folder else {
            let hint = "give the schema by its path, or bundle it under `$defs`";
            return Err(refuse("this schema is not in a file".into(), hint).into_warning());
        };
        let path = folder.join(&*percent_decode_str(address).decode_utf8_lossy());
        if is_on_another_share(&path, &folder) {
            return Err(remote());
        }
        let path = match path.canonicalize() {
            Ok(path) => path,
            Err(error) => {
                let note =
                    refuse(error.to_string(), "the path is relative to the file that has it");
                return self.search(&folder, &uri, reference.span).ok_or(note.into_warning());
            }
        };
        if let Some(at) = self.documents.iter().position(|it| it.path.as_ref() == Some(&path)) {
            return Ok(at);
        }
        if !self.fence.admits(&path) {
            let why = "it is outside the folders that may be used".into();
            return Err(refuse(why, "copy that file into the project"));
        }
        let document =
            self.load(path, reference.span).map_err(|why| refuse(why, "mend that file"))?;
        self.documents.push(document);
        Ok(self.documents.len() - 1)
    }

    /// The document in this folder whose `$id` is the URI. Each URI is searched for once.
    fn search(&mut self, folder: &Path, uri: &str, span: Span) -> Option<usize> {
        if let Some(at) = self.documents.iter().position(|it| it.resources.is_known_as(uri)) {
            return Some(at);
        }
        if uri.starts_with("file:") || !self.searched.insert((folder.to_owned(), uri.to_owned())) {
            return None;
        }
        let is_schema = |path: &PathBuf| {
            path.extension().is_some_and(|it| ["json", "yaml", "yml"].iter().any(|own| it == *own))
        };
        // The file is most likely named as its URI ends.
        let is_alike = |path: &PathBuf| {
            path.file_stem().is_some_and(|it| uri.contains(&*it.to_string_lossy()))
        };
        let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).filter(is_schema);
        let paths = paths.sorted_by_key(|path| (!is_alike(path), path.clone())).take(MOST_SEARCHED);
        let found = paths
            .filter_map(|path| path.canonicalize().ok())
            .filter(|path| self.fence.admits(path) && path.is_file())
            .filter(|path| read_file(path).is_ok_and(|source| source.text.contains(uri)))
            .filter_map(|path| self.load(path, span).ok())
            .find(|document| document.resources.is_known_as(uri))?;
        self.documents.push(found);
        Some(self.documents.len() - 1)
    }

    fn load(&self, path: PathBuf, reference: Span) -> Result<Document, String> {
        let mut root = load(&path)?;
        // Messages can only point into the source, so they point at the way out of it.
        move_to(&mut root, reference);
        Ok(Document::new(root, Some(path), self.dialect))
    }

    fn find(&self, document: usize, pointer: &str, reference: &Node) -> Result<Node, Note> {
        let found = resolve(&self.documents[document].root, pointer);
        found.cloned().ok_or_else(|| names_nothing(reference))
    }
}

fn names_nothing(reference: &Node) -> Note {
    let message = format!("`{}` names nothing", reference.as_str().unwrap_or_default());
    Note::error(reference.span, message, "check the spelling of each part of it")
}

fn load(path: &Path) -> Result<Node, String> {
    let describe = |error: Error| {
        let first = error.diagnostics().iter().find(|each| each.is_error());
        first.map_or_else(String::new, |first| match first.place() {
            Some((line, column)) => {
                format!("{}, at line {line}, column {column} of it", first.message())
            }
            None => first.message().to_owned(),
        })
    };
    if !path.is_file() {
        return Err("it is not a file".into());
    }
    let source = read_file(path).map_err(describe)?;
    let mut notes = Notes::default();
    let root = parse_tree(&source, &mut notes).filter(|_| !notes.has_errors());
    root.ok_or_else(|| describe(notes.into_error(&source)))
}

/// Gives the node and all that is in it one place.
fn move_to(node: &mut Node, span: Span) {
    node.span = span;
    match &mut node.data {
        Data::Array(items) => items.iter_mut().for_each(|item| move_to(item, span)),
        Data::Object(entries) => entries.iter_mut().for_each(|entry| {
            entry.key_span = span;
            move_to(&mut entry.value, span);
        }),
        _ => {}
    }
}

/// Makes the references in a node from another file mean the same from anywhere.
fn anchor_references(node: &mut Node, file: &Path) {
    match &mut node.data {
        Data::Array(items) => items.iter_mut().for_each(|item| anchor_references(item, file)),
        Data::Object(entries) => {
            entries.iter_mut().for_each(|entry| match (&*entry.key, &mut entry.value.data) {
                ("$ref", Data::String(text)) if !text.contains("://") => {
                    *text = anchored(text, file);
                }
                _ => anchor_references(&mut entry.value, file),
            })
        }
        _ => {}
    }
}

fn anchored(reference: &str, file: &Path) -> String {
    let (address, fragment) = reference.split_at(reference.find('#').unwrap_or(reference.len()));
    // Joined as paths, not as text: after the `\\?\` of Windows, `/` and `..` mean nothing.
    let path = match address {
        "" => file.to_owned(),
        _ => file.with_file_name(&*percent_decode_str(address).decode_utf8_lossy()),
    };
    dunce::simplified(&path).to_string_lossy().replace('%', "%25").replace('#', "%23") + fragment
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::anchored;

    #[test]
    fn an_anchored_reference_names_its_file_in_full() {
        #[cfg(unix)]
        let (file, same, other) = ("/c#/a/b.json", "/c%23/a/b.json", "/c%23/a/../d/5%25 e.json");
        #[cfg(windows)]
        let (file, same, other) =
            (r"\\?\C:\c#\a\b.json", r"C:\c%23\a\b.json", r"C:\c%23\d\5%25 e.json");
        assert_eq!(anchored("#/A%20B", Path::new(file)), format!("{same}#/A%20B"));
        assert_eq!(anchored("../d/5%25%20e.json#/A", Path::new(file)), format!("{other}#/A"));
    }
}
