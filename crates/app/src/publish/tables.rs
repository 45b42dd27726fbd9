//! Writes a paper's tables and charts from a release.

use std::path::Path;
use std::sync::Arc;

use clausa_agreement::{Table, baseline_table, corpus_tables, counted, latex_document};
use clausa_encoder::Encoder;
use clausa_formats::{CARD, csv_table, write_folder};
use clausa_store::Project;

use super::baselines::baselines;
use crate::export::{Frozen, side_of};
use crate::project::refuse_project_name;
use crate::{Error, Job};

/// A release that has been read, and a place for its tables that has been checked.
pub struct Tables<'a> {
    frozen: Frozen,
    out: &'a Path,
    overwrite: bool,
}

impl<'a> Tables<'a> {
    /// With no `release`, the newest. What would stop the writing is found now, before any training.
    pub fn prepare(
        project: &Project,
        release: Option<&str>,
        out: &'a Path,
        overwrite: bool,
        job: &Job,
    ) -> Result<Self, Error> {
        refuse_project_name(project, out)?;
        clausa_formats::check_folder(out, overwrite)?;
        Ok(Self { frozen: Frozen::read(project, release, job)?, out, overwrite })
    }

    /// Returns what the lead should know of them.
    pub fn write(self, encoder: Option<Arc<dyn Encoder>>, job: &Job) -> Result<Vec<String>, Error> {
        let Frozen { release, reviews, erasure, .. } = &self.frozen;
        let mut tables = corpus_tables(&release.scheme, reviews, &release.stages);
        let mut messages = Vec::from_iter(erasure.iter().map(|_| {
            let left = counted(reviews.len(), "review");
            format!(
                "Reviews were erased since version {}. The tables are of the {left} left.",
                release.name
            )
        }));
        let mut about = Vec::new();
        let [train, test] = [0, 2].map(|side| {
            reviews.iter().filter(|own| side_of(&own.meta) == Some(side)).collect::<Vec<_>>()
        });
        if train.is_empty() || test.is_empty() {
            messages.push("There are no baselines, which need a training and a test split.".into());
        } else {
            let reader = encoder.as_ref().map_or("hand-built features alone", |own| own.name());
            let caption = format!(
                "Baselines, trained on the {} of the training split and scored on the {} of the test split, with the clauses given. Clausa's models use {reader}, and begin from its starter models where those know the scheme.",
                counted(train.len(), "review"),
                counted(test.len(), "review"),
            );
            let (scored, models) = baselines(&release.scheme, [&train, &test], encoder, job)?;
            tables.push(baseline_table(&scored, &caption));
            about.push(format!("Clausa's baselines are by the models {}.", models.join(" and ")));
        }
        let mut files = vec![("tables.tex".to_owned(), latex_document(&tables).into_bytes())];
        for table in &tables {
            let csv = csv_table(table.records()).map_err(Error::internal)?;
            let chart = table.chart.clone().map(|chart| ("svg", chart.into_bytes()));
            let own = [("csv", csv), ("tex", table.latex().into_bytes())].into_iter().chain(chart);
            files.extend(own.map(|(ending, bytes)| (format!("{}.{ending}", table.name), bytes)));
        }
        about.extend(messages.iter().cloned());
        files.push((CARD.to_owned(), readme(&release.name, &tables, &about).into_bytes()));
        job.report("Writing", None)?;
        write_folder(self.out, &files, self.overwrite)?;
        Ok(messages)
    }
}

fn readme(version: &str, tables: &[Table], about: &[String]) -> String {
    let lines: String =
        tables.iter().map(|own| format!("- `{}`: {}\n", own.name, own.caption)).collect();
    format!(
        "# Tables of version {version}\n\n\
         Each is a CSV file and a LaTeX float, and most have a chart in SVG. `pdflatex tables.tex` shows them all. \
         In a CSV file, “low” and “high” are the ends of an interval, and an undefined figure is blank.\n\n\
         {lines}\n{}\n",
        about.join(" ")
    )
}
