use clausa_app::{
    Code, Error, Home, ImportOptions, Job, TrainReport, create_project, import, train,
};
use clausa_corpus::{AnnotationKind, Review, Status, text_hash};
use clausa_store::Project;

use crate::{Window, invented};

/// A project that no window has open, so that nothing trains it but the test.
struct Lab {
    project: Project,
    files: Window,
}

impl Lab {
    fn new() -> Self {
        let files = Window::new("hotel", &[]);
        let actor = Home::at(files.folder.path()).command_line();
        Self { project: create_project(&files.path("lab.clausa"), "hotel", &actor).unwrap(), files }
    }

    fn train_with(&mut self, reviews: &[Review]) -> Result<TrainReport, Error> {
        let actor = Home::at(self.files.folder.path()).command_line();
        import(
            &mut self.project,
            &actor,
            &self.files.write(reviews),
            &ImportOptions::default(),
            &Job::quiet(),
        )
        .unwrap();
        train(&mut self.project, None, &Job::quiet())
    }
}

#[test]
fn predictions_drafts_and_skips_teach_nothing() {
    let mut reviews = invented(3);
    reviews[0].annotations[0].kind = AnnotationKind::Prediction;
    reviews[1].annotations[0].status = Some(Status::Draft);
    reviews[2].annotations[0].status = Some(Status::Skipped);
    assert_eq!(Lab::new().train_with(&reviews).unwrap_err().code, Code::BadInput);
}

#[test]
fn a_model_that_does_worse_on_held_out_reviews_is_not_kept() {
    let (held_out, mut others): (Vec<_>, Vec<_>) =
        invented(300).into_iter().partition(|review| text_hash(&review.text).is_multiple_of(6));
    others.truncate(40);
    for label in others.iter_mut().flat_map(|review| &mut review.annotations[0].labels) {
        *label = Some("other".into());
    }
    let mut lab = Lab::new();
    let early = lab.train_with(&[&held_out[..19], &others[..]].concat()).unwrap();
    assert_eq!((early.learned_reviews, early.held_out_reviews), (59, 0));
    let early = early.labels.unwrap();
    assert!(early.kept && early.contest.is_none());

    let report = lab.train_with(&held_out[19..20]).unwrap();
    assert_eq!((report.learned_reviews, report.held_out_reviews), (40, 20));
    let labels = report.labels.unwrap();
    // The early model learned the held-out reviews, so it could not be the rival.
    assert!(labels.contest.unwrap().rival.starts_with("starter-light-"));
    assert!(!labels.kept);
    assert!(lab.project.models().unwrap().iter().all(|model| model.id != labels.model));
}
