//! The flags that several subcommands of `casewise web` have.

use std::path::PathBuf;

use casewise_web::ModelOptions;
use clap::Args;

#[derive(Args)]
pub struct Login {
    /// A Playwright storage state, for a page behind a login
    #[arg(long, value_name = "FILE")]
    pub storage_state: Option<PathBuf>,
}

#[derive(Args)]
pub struct Place {
    /// The folder that holds generated_tests and test_results
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    pub output_dir: PathBuf,

    /// Show the browser while the tests run
    #[arg(long)]
    pub show_browser: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Model (its key is CASEWISE_MODEL_KEY, or for Groq GROQ_API_KEY)")]
pub struct Model {
    /// The base URL of an OpenAI-compatible endpoint [default: CASEWISE_MODEL_URL, or Groq's]
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,

    /// The model's name [default: CASEWISE_MODEL, or openai/gpt-oss-120b]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// How long to wait for a reply [default: CASEWISE_MODEL_TIMEOUT, or 60]
    #[arg(long, value_name = "SECONDS")]
    model_timeout: Option<u64>,
}

impl Model {
    pub fn options(self) -> ModelOptions {
        ModelOptions { url: self.model_url, name: self.model, timeout: self.model_timeout }
    }
}
