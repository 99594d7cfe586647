//! What `pivotlab check` found for a scene, as text, JSON or JUnit.

use serde_json::json;

use super::Status;
use crate::lab::table::markup_text;
use crate::lab::{Finding, Report};
use crate::scene::Error;

const NO_EXPECTATIONS: &str = "the scene has no expectations";

pub struct Checked {
    pub file: String,
    pub warnings: Vec<String>,
    pub report: Result<Report, Error>,
}

impl Checked {
    pub fn status(&self) -> Status {
        match &self.report {
            Ok(report) if report.passed() => Status::Success,
            Ok(_) => Status::Failed,
            Err(_) => Status::BadInput,
        }
    }

    pub fn text(&self) -> String {
        self.report.as_ref().map_or_else(|_| format!("ERROR {}", self.file), Report::to_string)
    }

    fn findings(&self) -> &[Finding] {
        self.report.as_ref().map_or(&[], Report::findings)
    }

    fn error(&self) -> Option<String> {
        match &self.report {
            Ok(report) => report.findings().is_empty().then(|| NO_EXPECTATIONS.into()),
            Err(error) => Some(error.to_string()),
        }
    }

    fn json(&self) -> serde_json::Value {
        let entry = |finding: &Finding| {
            json!({
                "subject": finding.subject(),
                "line": finding.line(),
                "passed": finding.passed(),
                "expected": finding.expected(),
                "within": finding.tolerance(),
                "found": finding.found(),
            })
        };
        json!({
            "file": self.file,
            "passed": self.status() == Status::Success,
            "error": self.error(),
            "approximate_from": self.report.as_ref().ok().and_then(Report::approximate_from),
            "expectations": self.findings().iter().map(entry).collect::<Vec<_>>(),
        })
    }

    /// The numbers of tests, failures and errors. A scene that was not checked counts as one test.
    fn counts(&self) -> [usize; 3] {
        match self.status() {
            Status::BadInput => [1, 0, 1],
            _ if self.findings().is_empty() => [1, 1, 0],
            _ => [self.findings().len(), self.findings().iter().filter(|finding| !finding.passed()).count(), 0],
        }
    }

    fn test_suite(&self) -> String {
        let file = markup_text(&self.file);
        let case = |name: &str, line: Option<usize>, trouble: Option<(&str, String)>| {
            let line = line.map(|line| format!(" line=\"{line}\"")).unwrap_or_default();
            let inside = trouble.map(|(tag, text)| {
                let lines: Vec<String> = text.lines().map(markup_text).collect();
                format!("<{tag} message=\"{}\">{}</{tag}>", lines[0], lines.join("\n"))
            });
            format!(
                "    <testcase classname=\"{file}\" name=\"{}\" file=\"{file}\"{line}>{}</testcase>\n",
                markup_text(name),
                inside.unwrap_or_default()
            )
        };
        let of_finding = |finding: &Finding| {
            case(finding.subject(), finding.line(), (!finding.passed()).then(|| ("failure", finding.to_string())))
        };
        let of_scene = self
            .error()
            .map(|error| case("scene", None, Some((if self.report.is_ok() { "failure" } else { "error" }, error))));
        let cases: String = self.findings().iter().map(of_finding).chain(of_scene).collect();
        format!("  <testsuite name=\"{file}\"{}>\n{cases}  </testsuite>\n", attributes(self.counts()))
    }
}

fn attributes([tests, failures, errors]: [usize; 3]) -> String {
    format!(" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"")
}

pub fn passed_and_failed(all: &[Checked]) -> [usize; 2] {
    let passed = all.iter().filter(|checked| checked.status() == Status::Success).count();
    [passed, all.len() - passed]
}

pub fn json(all: &[Checked]) -> String {
    let [passed, failed] = passed_and_failed(all);
    format!(
        "{:#}",
        json!({ "passed": passed, "failed": failed, "scenes": all.iter().map(Checked::json).collect::<Vec<_>>() })
    )
}

pub fn junit(all: &[Checked]) -> String {
    let totals = [0, 1, 2].map(|kind| all.iter().map(|checked| checked.counts()[kind]).sum());
    let suites: String = all.iter().map(Checked::test_suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pivotlab\"{}>\n{suites}</testsuites>",
        attributes(totals)
    )
}
