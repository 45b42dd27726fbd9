use std::ops::ControlFlow;
use std::path::Path;

use clausa_neural::{Dpgnn, Encoder, Error, Result, Settings, Trained, Tuning};

use crate::tiny::{self, THINGS, Task};

fn settings() -> Settings {
    Settings { tuning: Tuning::TopLayers(1), patience: 2, ..tiny::settings(4) }
}

/// Cancels at the report numbered `stop`.
fn train(encoder: &Encoder, settings: &Settings, path: &Path, stop: usize) -> Result<Trained> {
    let (task, dev) = (Task::about(&THINGS[..1]), Task::about(&THINGS[1..2]));
    let mut reports = 0;
    let count = &mut |_| {
        reports += 1;
        if reports == stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let (classes, examples, dev) = (tiny::classes(), task.examples(), dev.examples());
    Dpgnn::train(encoder, &classes, &examples, &dev, Some(path), settings, count)
}

#[test]
fn wherever_training_is_interrupted_it_resumes_to_the_same_model() {
    let (encoder, folder) = (tiny::encoder("bert", 0), tempfile::tempdir().unwrap());
    let whole = train(&encoder, &settings(), &folder.path().join("whole"), 0).unwrap();
    assert!(!whole.resumed && whole.dev_scores.len() >= 3);
    let mut resumed = 0;
    for stop in 1.. {
        let path = folder.path().join(stop.to_string());
        match train(&encoder, &settings(), &path, stop) {
            Ok(_) => break,
            Err(error) => assert!(matches!(error, Error::Cancelled), "{error}"),
        }
        let rest = train(&encoder, &settings(), &path, 0).unwrap();
        assert_eq!(rest.dev_scores, whole.dev_scores, "{stop}");
        assert!(rest.dpgnn.to_bytes().unwrap() == whole.dpgnn.to_bytes().unwrap(), "{stop}");
        resumed += usize::from(rest.resumed);
    }
    assert!(resumed >= 10, "{resumed}");
}

#[test]
fn it_resumes_on_the_plain_path_too() {
    let (encoder, folder) = (tiny::encoder("bert", 0).unfused(), tempfile::tempdir().unwrap());
    let run = |name, stop| train(&encoder, &settings(), &folder.path().join(name), stop);
    run("parts", 8).unwrap_err();
    let (rest, whole) = (run("parts", 0).unwrap(), run("whole", 0).unwrap());
    assert!(rest.resumed && rest.dpgnn.to_bytes().unwrap() == whole.dpgnn.to_bytes().unwrap());
}

#[test]
fn another_training_s_checkpoint_is_refused_and_kept() {
    let (encoder, folder) = (tiny::encoder("bert", 0), tempfile::tempdir().unwrap());
    let path = folder.path().join("checkpoint");
    train(&encoder, &settings(), &path, 5).unwrap_err();
    let saved = std::fs::read(&path).unwrap();
    for (encoder, settings) in
        [(&encoder, Settings { seed: 1, ..settings() }), (&tiny::encoder("bert", 1), settings())]
    {
        let message = train(encoder, &settings, &path, 0).unwrap_err().to_string();
        assert!(message.contains("other pairs, settings or encoder"), "{message}");
    }
    assert!(std::fs::read(&path).unwrap() == saved);

    std::fs::write(&path, &saved[..saved.len() / 2]).unwrap();
    let message = train(&encoder, &settings(), &path, 0).unwrap_err().to_string();
    assert!(message.contains("delete it to start again"), "{message}");
}
