//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::generate::exhaustive::Bound;
use crate::run::Shard;

const EXAMPLES: &str = "\
Examples:
  loadercheck check                                   the reference loader
  loadercheck check --java-loader com.example.PluginLoader --classpath 'lib/*'
  loadercheck check --java-loader Factory.java --policy child-first --html report.html
  loadercheck check --java-loader Factory.java --jars 'plugin/*' --parent-jars 'host/*'
  loadercheck check --exec 'python3 subject.py'
  loadercheck explain caching/defined-once

Exit codes: 0 no `must` rule is broken; 1 one is (with --strict, a `should` too); 2 could not check.";

/// A property-based conformance suite for JVM class loaders.
#[derive(Debug, Parser)]
#[command(name = "loadercheck", version, after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run generated scenarios on a subject, and shrink what fails
    #[command(after_help = EXAMPLES)]
    Check {
        #[command(flatten)]
        run: RunArguments,
        #[command(flatten)]
        budget: Budget,
        #[command(flatten)]
        jars: JarArguments,
        /// Run every scenario up to this bound instead, such as 3,2,4
        #[arg(long, value_name = "LOADERS,NAMES,LOADS", conflicts_with_all = ["cases", "time", "seed", "jars", "parent_jars"])]
        exhaustive: Option<Bound>,
        /// JaCoCo's agent, so that the report lists the loader's code that never ran
        #[arg(long, value_name = "JAR", requires = "java_loader")]
        jacoco: Option<PathBuf>,
    },
    /// Run saved scenarios on a subject
    #[command(
        after_help = "Example:\n  loadercheck replay scenario.toml --java-loader Factory.java --policy child-first"
    )]
    Replay {
        /// Scenario files
        #[arg(required = true)]
        scenarios: Vec<PathBuf>,
        /// Run the scenario once, as it stands, with no probing, shrinking or timeout
        #[arg(long)]
        once: bool,
        /// Like --once, in a JVM that first waits for a debugger on this port of 127.0.0.1
        #[arg(long, value_name = "PORT", requires = "java_loader", num_args = 0..=1, default_missing_value = "5005")]
        debug: Option<u16>,
        #[command(flatten)]
        jars: JarArguments,
        #[command(flatten)]
        run: RunArguments,
    },
    /// Run a campaign that remembers what it learned, and report only what is new
    #[command(
        after_help = "Example:\n  loadercheck fuzz --time 6h --corpus corpus --java-loader Factory.java --profile profile.toml"
    )]
    Fuzz {
        /// The folder that keeps scenarios and findings between campaigns
        #[arg(long, value_name = "DIR", default_value = "loadercheck-corpus")]
        corpus: PathBuf,
        /// JaCoCo's agent, so that new branches in a Java loader count as new
        #[arg(long, value_name = "JAR", requires = "java_loader")]
        jacoco: Option<PathBuf>,
        #[command(flatten)]
        run: RunArguments,
        #[command(flatten)]
        budget: Budget,
    },
    /// Write a profile from how a subject behaves, or a factory if it cannot be built
    #[command(after_help = "Example:\n  loadercheck init --java-loader com.example.PluginLoader --classpath 'lib/*'")]
    Init {
        #[command(flatten)]
        subject: SubjectArguments,
        /// The file to write
        #[arg(long, value_name = "FILE", default_value = "loadercheck.toml")]
        profile: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Join the reports of shards, subjects or JDKs, and their corpora
    #[command(
        after_help = "Example:\n  loadercheck merge shard-*/report.json shard-*/corpus --json all.json --corpus corpus"
    )]
    Merge {
        /// JSON reports, and corpus folders
        #[arg(required = true, value_name = "REPORT")]
        inputs: Vec<PathBuf>,
        /// The corpus that the folders are joined into
        #[arg(long, value_name = "DIR")]
        corpus: Option<PathBuf>,
        #[command(flatten)]
        outputs: Outputs,
    },
    /// Time a Java loader beside URLClassLoader, or the reference loader
    #[command(
        after_help = "Example:\n  loadercheck bench --java-loader com.example.PluginLoader --classpath 'lib/*' --jars guava.jar"
    )]
    Bench {
        /// The jars to load [default: generated jars and folders]
        #[arg(long, value_name = "JAR", num_args = 1..)]
        jars: Vec<PathBuf>,
        /// How long each loader is timed on each workload, after half as long to warm up
        #[arg(long, value_parser = duration, default_value = "1s")]
        time: Duration,
        #[command(flatten)]
        subject: SubjectArguments,
    },
    /// List the rules
    Rules {
        /// As the tables of CONFORMANCE.md
        #[arg(long)]
        markdown: bool,
    },
    /// Say what a rule means, and what usually breaks it
    Explain {
        /// Such as caching/defined-once, or a report's reason for not judging a step
        rule: String,
    },
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Subject (default: the reference loader)")]
pub struct SubjectArguments {
    /// A ClassLoader with a public (URL[], ClassLoader) constructor, or a factory of them
    #[arg(long, value_name = "CLASS|FILE.java")]
    pub java_loader: Option<String>,
    /// Where its classes are, as for java -cp; or @FILE, which holds that
    #[arg(long, value_name = "CP", requires = "java_loader")]
    pub classpath: Option<OsString>,
    /// The java launcher, or a JDK's folder [default: JAVA_HOME, then PATH]
    #[arg(long, value_name = "PATH", requires = "java_loader")]
    pub java: Option<PathBuf>,
    /// One more option for the JVM; may be repeated
    #[arg(long, value_name = "OPTION", requires = "java_loader", allow_hyphen_values = true)]
    pub jvm_option: Vec<OsString>,
    /// Set by loadercheck-junit
    #[arg(long, hide = true, requires = "java_loader")]
    pub in_junit: bool,
    /// Set by loadercheck-junit: an option of the JVM that runs the tests
    #[arg(long, hide = true, requires = "in_junit", allow_hyphen_values = true)]
    pub build_option: Vec<OsString>,
    /// Set by loadercheck-junit: that JVM runs the loader itself
    #[arg(long, hide = true, requires = "in_junit")]
    pub attach: bool,
    /// A program that speaks JSON lines on its standard input and output
    #[arg(long, value_name = "COMMAND", conflicts_with = "java_loader")]
    pub exec: Option<String>,
    /// What reports call the subject
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Your own jars, in place of generated ones")]
pub struct JarArguments {
    /// The loader's path, as for --classpath. The files are only read, and none of their code runs
    #[arg(long, value_name = "CP")]
    pub jars: Option<OsString>,
    /// Its parent's path
    #[arg(long, value_name = "CP")]
    pub parent_jars: Option<OsString>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Policy {
    ParentFirst,
    ChildFirst,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Judging")]
pub struct RunArguments {
    /// The subject's search order [default: inferred]
    #[arg(long, ignore_case = true)]
    pub policy: Option<Policy>,
    /// A file that declares its order and capabilities; --policy replaces the order in it
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// A file of accepted findings
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept every finding, and write the baseline file
    #[arg(long, requires = "baseline")]
    pub write_baseline: bool,
    /// Check only these rules, such as 'delegation/*,caching/*'
    #[arg(long, value_name = "PATTERNS", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Let a broken `should` rule fail the run too
    #[arg(long)]
    pub strict: bool,
    /// Stop at the first finding that fails the run
    #[arg(long)]
    pub fail_fast: bool,
    /// How long one step may go unanswered [default: 8s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Where findings are saved, and replayed from [default: loadercheck-out; for fuzz, the corpus]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub subject: SubjectArguments,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Scenarios")]
pub struct Budget {
    /// The same seed gives the same scenarios [default: 1; for fuzz, a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many to run, over all shards
    #[arg(long, value_name = "N", conflicts_with = "time")]
    pub cases: Option<u64>,
    /// Run for this long instead, such as 30s or 6h
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// How many instances of the subject work at once [default: the cores, at most 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Run the Kth of N equal shares, counting from 1
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Write the report as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the report as one self-contained web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the report as JUnit XML, with a test case for each rule
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write a summary in Markdown, such as for $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text)
        .ok()
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "expected a time with its unit, such as 30s, 10m or 6h".into())
}
