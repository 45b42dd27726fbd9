//! A lead's file and its packets, with no window.

use std::path::PathBuf;

use clausa_app::{Arrival, ImportOptions, Job, Lead, Plan, create_project, import, merge};
use clausa_corpus::{Review, Span, Via};
use clausa_store::{Actor, Edit, LinkEnd, PersonId, Project, ReviewQuery, StoredReview, Viewer};
use tempfile::TempDir;

pub struct Office {
    pub lead: Lead,
    folder: TempDir,
}

pub fn actor(name: &str) -> Actor {
    Actor { person: PersonId::named(name), device: name.into() }
}

pub fn plan(annotators: &str, per_review: usize) -> Plan {
    let annotators = annotators.split(',').map(str::to_owned).collect();
    Plan { annotators, per_review, seed: 1, ..Plan::default() }
}

/// Reviews of three clauses, from four hotels.
pub fn plain(count: usize) -> Vec<Review> {
    let review = |index: usize| Review {
        id: format!("r{index}"),
        text: format!("Good stay. Soft beds. Slept {index:03}."),
        meta: [("hotel".to_owned(), (index % 4).into())].into_iter().collect(),
        clauses: vec![Span::new(0, 10), Span::new(11, 21), Span::new(22, 32)],
        annotations: Vec::new(),
    };
    (0..count).map(review).collect()
}

impl Office {
    pub fn new(reviews: &[Review]) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("p.clausa");
        create_project(&path, "hotel", &actor("lead")).unwrap();
        let office = Self { lead: Lead::open(&path, actor("lead")).unwrap(), folder };
        office.import(reviews);
        office
    }

    pub fn import(&self, reviews: &[Review]) {
        let (mut project, file) = (self.project(), self.path("in.jsonl"));
        std::fs::write(
            &file,
            reviews
                .iter()
                .map(|review| serde_json::to_string(review).unwrap() + "\n")
                .collect::<String>(),
        )
        .unwrap();
        import(&mut project, &actor("lead"), &file, &ImportOptions::default(), &Job::quiet())
            .unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn project(&self) -> Project {
        Project::open(&self.path("p.clausa")).unwrap()
    }

    /// Writes `NAME.clausa`, or brings it up to date.
    pub fn packet(&mut self, name: &str) -> Project {
        let path = self.path(&format!("{name}.clausa"));
        Project::open(&self.lead.write_packet(name.into(), path).unwrap().path).unwrap()
    }

    pub fn merge(&self, packet: &Project) -> Arrival {
        merge(&mut self.project(), vec![packet.path().into()]).remove(0)
    }

    pub fn key(&self, index: usize) -> String {
        self.lead.key_of(&format!("r{index}")).unwrap()
    }

    pub fn review(&self, index: usize) -> Review {
        self.project().review(&Viewer::Lead, &self.key(index)).unwrap().into()
    }
}

pub fn everything(project: &Project) -> Vec<StoredReview> {
    project.reviews(&Viewer::Lead).collect::<Result<_, _>>().unwrap()
}

/// The keys of the reviews that `name` is shown.
pub fn share(project: &Project, name: &str) -> Vec<String> {
    let page = project.list(&actor(name).person, &ReviewQuery::default(), 0, 9999).unwrap();
    page.rows.into_iter().map(|row| row.review).collect()
}

/// Labels the three clauses by letter (M, C, P, B, O) and finishes. Each claim or premise
/// supports the clause before it.
pub fn finish(project: &mut Project, name: &str, key: &str, round: u32, letters: &str) {
    let clauses = plain(1).remove(0).clauses;
    let mut edits = Vec::new();
    for (index, letter) in letters.chars().enumerate() {
        let label = ["major_claim", "claim", "premise", "background", "other"]
            ["MCPBO".find(letter).unwrap()];
        let (clause, via) = (clauses[index], Via::Chosen);
        edits.push(Edit::Label {
            clause,
            label: Some(label.into()),
            via,
            shown: None,
            replaces: None,
        });
        if index > 0 && "CP".contains(letter) {
            let to = Some(LinkEnd { target: clauses[index - 1], kind: "support".into() });
            edits.push(Edit::Link { source: clause, to, via, shown: None, replaces: None });
        }
    }
    edits.push(Edit::Finish { override_reason: Some("as given".into()) });
    project.edit(&actor(name), key, round, edits, 3000).unwrap();
}
