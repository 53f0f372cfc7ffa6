//! The command line. Every configuration key is also a flag.

use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use shared::config::{self, ConfigError, Layers, Source};
use std::path::PathBuf;

#[derive(Parser)]
#[command(name = "gridwright", version, about)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// YAML file of configuration keys [env: CONFIG_FILE]
    #[arg(long, global = true, value_name = "FILE")]
    config_file: Option<PathBuf>,
    #[arg(skip)]
    flags: ArgMatches,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve MCP at /mcp, the HTTP routes and the admin site
    Serve,
    /// Serve MCP over stdio to one client
    Stdio {
        /// The workspace; by default a name made from the working directory
        #[arg(long)]
        workspace: Option<String>,
    },
    /// Run a flow file in a new browser; exits 1 if it fails
    Run(crate::run::RunArgs),
    /// Install the guide for agents as an Agent Skill
    Skill {
        /// Where your agent keeps its skills, such as ~/.claude/skills
        folder: PathBuf,
    },
    /// Check the configuration, the stores, and the Grid or drivers
    Doctor,
}

impl Cli {
    /// Exits with a usage message if the command line is wrong.
    pub fn read() -> Self {
        let flags = config::keys().into_iter().map(|key| {
            let help = format!("{} [env: {}]", key.help(), key.variable());
            Arg::new(key.name.clone())
                .long(key.flag())
                .value_name("VALUE")
                .help(help)
                .help_heading("Configuration")
                .global(true)
        });
        let flags = Self::command().args(flags).get_matches();
        let cli = Self::from_arg_matches(&flags).unwrap_or_else(|error| error.exit());
        Self { flags, ..cli }
    }

    pub fn layers(&self) -> Result<Layers, ConfigError> {
        let mut layers = Layers::read(self.config_file.as_deref())?;
        for key in config::keys() {
            if let Some(value) = self.flags.get_one::<String>(&key.name) {
                layers.set(&key.name, value.clone(), Source::Flag);
            }
        }
        Ok(layers)
    }
}
