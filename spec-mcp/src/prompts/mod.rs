//! The prompts, which teach the spec format. Their names and arguments are those of
//! testing-mcp-vitest, so that clients set up for it work unchanged.

use rmcp::ErrorData;
use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};

/// A question and its answer.
struct Lesson {
    name: &'static str,
    description: &'static str,
    argument: &'static str,
    argument_description: &'static str,
    /// The question, with `{}` where the argument goes.
    question: &'static str,
    /// The start of the answer, whatever the argument.
    introduction: &'static str,
    /// An example for each suggested argument. The first is the default.
    examples: &'static [(&'static str, &'static str)],
}

const LESSONS: [Lesson; 3] = [
    Lesson {
        name: "create-test-spec",
        description: "How to write a spec: the whole format, with a worked example.",
        argument: "target",
        argument_description: "What is tested: model (validates data; the default), module \
            (computes a result) or legacy (has no stated results).",
        question: "How do I write a Casewise spec to test my {}?",
        introduction: include_str!("format.md"),
        examples: &[
            ("model", include_str!("model.md")),
            ("module", include_str!("module.md")),
            ("legacy", include_str!("legacy.md")),
        ],
    },
    Lesson {
        name: "boundary-value-example",
        description: "How to test the edges of numbers, strings, dates and arrays.",
        argument: "dataType",
        argument_description: "number (the default), string, date or array.",
        question: "Show me boundary value analysis for {} inputs, as a Casewise spec.",
        introduction: include_str!("boundaries.md"),
        examples: &[
            ("number", include_str!("number.md")),
            ("string", include_str!("string.md")),
            ("date", include_str!("date.md")),
            ("array", include_str!("array.md")),
        ],
    },
    Lesson {
        name: "equivalence-class-example",
        description: "How to split inputs into classes, and how to combine them.",
        argument: "columnType",
        argument_description: "category (the default) or enum.",
        question: "Show me equivalence partitioning for {} columns, as a Casewise spec.",
        introduction: include_str!("classes.md"),
        examples: &[("category", include_str!("category.md")), ("enum", include_str!("enum.md"))],
    },
];

pub fn list() -> Vec<Prompt> {
    let describe = |lesson: &Lesson| {
        let argument = PromptArgument::new(lesson.argument)
            .with_description(lesson.argument_description)
            .with_required(false);
        Prompt::new(lesson.name, Some(lesson.description), Some(vec![argument]))
    };
    LESSONS.iter().map(describe).collect()
}

pub fn get(name: &str, arguments: &JsonObject) -> Result<GetPromptResult, ErrorData> {
    let lesson = LESSONS.iter().find(|lesson| lesson.name == name).ok_or_else(|| {
        let names = LESSONS.map(|lesson| lesson.name).join(", ");
        ErrorData::invalid_params(format!("there is no prompt `{name}`; use one of {names}"), None)
    })?;
    let given = arguments.get(lesson.argument).and_then(|value| value.as_str()).map(str::trim);
    let topic = given.filter(|topic| !topic.is_empty()).unwrap_or(lesson.examples[0].0);
    let messages = vec![
        PromptMessage::new_text(Role::User, lesson.question.replace("{}", topic)),
        PromptMessage::new_text(Role::Assistant, lesson.answer(topic)),
    ];
    Ok(GetPromptResult::new(messages).with_description(lesson.description))
}

impl Lesson {
    /// The argument is free text. One without an example of its own gets all of them.
    fn answer(&self, topic: &str) -> String {
        let own = self.examples.iter().find(|(name, _)| name.eq_ignore_ascii_case(topic));
        let examples = own.map_or(self.examples, std::slice::from_ref);
        let mut answer = format!("# {}: {topic}\n\n{}", self.name, self.introduction);
        for (_, example) in examples {
            answer.push('\n');
            answer.push_str(example);
        }
        answer
    }
}
