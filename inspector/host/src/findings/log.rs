//! The findings that stand now, each with what it is about.

use super::{Code, Finding, Fix, Severity};
use crate::json::Json;
use crate::{Id, Sequence, Setting, limits};

/// What a finding is about. It lasts as long as that does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    App,
    /// The client's latest listing.
    Listing,
    Setting(Setting),
    HostContext,
    Profiles,
    /// The tool and the simulation that the controls have selected.
    Selection,
    /// The latest attempt to run a tool or to ask the model.
    Attempt,
    Call(Id),
    /// How a call has ended, which the switches can change.
    Outcome(Id),
    View(Id),
}

#[derive(Default)]
pub struct Findings {
    all: Vec<(Scope, Finding)>,
    /// How many at the end have not been announced yet.
    fresh: usize,
    revision: u32,
    /// Each view that there is, with its host's id.
    views: Vec<(Id, String)>,
    /// Some findings are about a view that has gone.
    has_strays: bool,
    is_passthrough: bool,
}

impl Findings {
    pub fn iter(&self) -> impl Iterator<Item = (Scope, &Finding)> {
        self.all.iter().map(|(scope, finding)| (*scope, finding))
    }

    pub fn about(&self, scope: Scope) -> impl Iterator<Item = &Finding> {
        self.iter().filter(move |(other, _)| *other == scope).map(|(_, finding)| finding)
    }

    pub fn gravest_first(&self, matches: &dyn Fn(Scope, &Finding) -> bool) -> Vec<&Finding> {
        let of = |severity: &'static Severity| {
            self.iter().filter(move |(scope, finding)| finding.severity == *severity && matches(*scope, finding))
        };
        Severity::ALL.iter().flat_map(of).map(|(_, finding)| finding).collect()
    }

    pub fn latest(&self, scope: Scope, code: Code) -> Option<&Finding> {
        self.about(scope).filter(|finding| finding.kind == code).last()
    }

    pub(crate) fn has(&self, scope: Scope, code: Code) -> bool {
        self.latest(scope, code).is_some()
    }

    /// Changes when a finding comes or goes, and not with its count.
    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }

    pub(crate) fn set_passthrough(&mut self, is_passthrough: bool) {
        self.is_passthrough = is_passthrough;
    }

    pub(crate) fn view_opened(&mut self, view: Id, host: &str) {
        self.views.push((view, host.into()));
    }

    /// What a view does wrong as it closes, or its calls do afterwards, is announced and then forgotten.
    pub(crate) fn view_removed(&mut self, view: Id) {
        self.views.retain(|(other, _)| *other != view);
        self.has_strays = true;
    }

    pub(crate) fn call_removed(&mut self, call: Id) {
        self.clear(Scope::Call(call));
        self.clear(Scope::Outcome(call));
    }

    fn host_of(&self, view: Id) -> Option<&String> {
        self.views.iter().find(|(other, _)| *other == view).map(|(_, host)| host)
    }

    /// A repeat only adds to the count.
    pub(crate) fn add(&mut self, scope: Scope, finding: Finding, trace: Option<Sequence>) {
        let host = if let Scope::View(view) = scope { Some(self.host_of(view).cloned()) } else { None };
        self.has_strays |= host == Some(None);
        let finding = Finding { host: host.flatten().or(finding.host), trace, ..finding };
        let finding = if self.is_passthrough { finding.passed_through() } else { finding };
        let alike = self.all.iter_mut().filter(|(other, earlier)| *other == scope && earlier.kind == finding.kind);
        let mut alike = alike.map(|(_, earlier)| earlier).enumerate();
        match alike
            .find(|(index, earlier)| earlier.message == finding.message || index + 1 == limits::FINDINGS_PER_CODE)
        {
            Some((_, earlier)) => earlier.count = earlier.count.saturating_add(1),
            None => {
                self.all.push((scope, finding));
                self.fresh += 1;
                self.revision += 1;
            }
        }
    }

    pub(crate) fn set_fix(&mut self, scope: Scope, code: Code, fix: &Fix) {
        for (_, finding) in self.all.iter_mut().filter(|(other, finding)| *other == scope && finding.kind == code) {
            finding.fix = fix.clone();
        }
    }

    pub(crate) fn clear(&mut self, scope: Scope) {
        self.retract_if(scope, &|_| true);
    }

    /// Takes back findings that later events have proved wrong.
    pub(crate) fn retract(&mut self, scope: Scope, codes: &[Code]) {
        self.retract_if(scope, &|finding| codes.contains(&finding.kind));
    }

    pub(crate) fn retract_if(&mut self, scope: Scope, matches: &dyn Fn(&Finding) -> bool) {
        let goes = |(other, finding): &(Scope, Finding)| *other == scope && matches(finding);
        let before = self.all.len();
        self.fresh -= self.all.iter().rev().take(self.fresh).filter(|entry| goes(entry)).count();
        self.all.retain(|entry| !goes(entry));
        self.revision += u32::from(self.all.len() != before);
    }

    /// The findings that have not been announced yet, as the page gets them.
    pub(crate) fn take_fresh(&mut self) -> Vec<Json> {
        let first = self.all.len() - std::mem::take(&mut self.fresh);
        let fresh = self.all.iter().skip(first).map(|(_, finding)| finding.to_json()).collect();
        if std::mem::take(&mut self.has_strays) {
            let is_stray =
                |scope: Scope| matches!(scope, Scope::View(view) if self.views.iter().all(|(other, _)| *other != view));
            self.all.retain(|(scope, _)| !is_stray(*scope));
            self.revision += 1;
        }
        fresh
    }
}
