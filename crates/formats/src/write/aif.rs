//! The Argument Interchange Format, as AIFdb's JSON: one graph a review and annotation.

use std::{io, path::Path};

use clausa_corpus::{Annotation, Review, Span, TextIndex};
use serde_json::{Value, json};

use super::{Writer, folder::Folder, staging};
use crate::match_name;

pub struct AifWriter(Folder);

impl AifWriter {
    pub fn new(root: &Path) -> io::Result<Self> {
        Folder::new(root).map(Self)
    }
}

impl Writer for AifWriter {
    fn add(&mut self, review: &Review) -> io::Result<()> {
        for (path, annotation) in self.0.paths(review, Vec::new())? {
            staging::save(
                &path.with_extension("json"),
                &serde_json::to_vec_pretty(&graph(review, annotation))?,
            )?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.finish()
    }
}

/// The type and the text of a link's node, where AIF has a counterpart.
pub fn node_for(link_type: &str) -> Option<(&'static str, &'static str)> {
    let nodes = [("RA", "Default Inference"), ("CA", "Default Conflict")];
    match_name(link_type, &["support", "attack"]).map(|index| nodes[index])
}

fn graph(review: &Review, annotation: Option<&Annotation>) -> Value {
    let text = TextIndex::new(&review.text);
    let argument = annotation.map(|annotation| annotation.argument(&review.clauses));
    let whole = [Span::new(0, text.len())];
    let clauses = Some(argument.map_or(&review.clauses[..], |argument| argument.clauses));
    let clauses = clauses.filter(|clauses| !clauses.is_empty()).unwrap_or(&whole);
    let id = |index: usize| (index + 1).to_string();
    let statement = |(clause, &span): (usize, &Span)| {
        let label = argument.and_then(|argument| argument.label(clause));
        json!({"nodeID": id(clause), "type": "I", "text": text.slice(span), "label": label, "start": span.start, "end": span.end})
    };
    let mut nodes: Vec<_> = clauses.iter().enumerate().map(statement).collect();
    let mut edges = Vec::new();
    for link in argument.map_or(&[][..], |argument| argument.links) {
        let (node, (kind, name)) =
            (nodes.len(), node_for(&link.kind).unwrap_or(("RA", &link.kind)));
        nodes.push(json!({"nodeID": id(node), "type": kind, "text": name}));
        for (from, to) in [(link.source, node), (node, link.target)] {
            edges.push(json!({"edgeID": id(edges.len()), "fromID": id(from), "toID": id(to), "formEdgeID": null}));
        }
    }
    json!({"nodes": nodes, "edges": edges, "locutions": []})
}
