//! No figure depends on an annotator's name, or on the order of files and records.

use serde_json::{Value, json};

use crate::Shell;

const SENTENCES: [&str; 5] = [
    "A fine stay.",
    "The staff were kind.",
    "They carried our bags.",
    "Trams ran all night.",
    "Go there.",
];
const LABELS: [&str; 4] = ["major_claim", "claim", "premise", "other"];

struct Dice(u64);

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.below(index + 1)));
    }
}

/// One person's work on one review. They skip sentences, join them, and leave off full stops.
struct Work {
    person: usize,
    review: usize,
    text: String,
    spans: Vec<(usize, usize, &'static str)>,
    links: Vec<(usize, usize)>,
}

fn team(dice: &mut Dice) -> Vec<Work> {
    let mut all = Vec::new();
    for (review, person) in (0..5).flat_map(|review| (0..4).map(move |person| (review, person))) {
        let text = format!("{} No. {review}", SENTENCES.join(" "));
        let (mut spans, mut start) = (Vec::<(usize, usize, &str)>::new(), 0);
        for sentence in SENTENCES {
            let end = start + sentence.len();
            match (dice.below(6), spans.last_mut()) {
                (0 | 1, _) => {}
                (2, Some(last)) => last.1 = end,
                (roll, _) => {
                    spans.push((start, end - usize::from(roll == 3), LABELS[dice.below(4)]))
                }
            }
            start = end + 1;
        }
        let links = (1..spans.len()).map(|source| (source, dice.below(2 * source)));
        let links = links.filter(|(source, target)| target < source).collect();
        all.extend((!spans.is_empty()).then_some(Work { person, review, text, spans, links }));
    }
    all
}

/// A folder in one of five formats, with a file or a subfolder for each person.
fn write(shell: &Shell, format: usize, work: &[&Work], names: &[&str]) {
    for Work { person, review, text, spans, links } in work {
        let name = names[*person];
        let append = |file: &str, line: String| {
            let path = shell.0.path().join("in").join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, std::fs::read_to_string(&path).unwrap_or_default() + &line)
                .unwrap();
        };
        let each = |make: &dyn Fn(usize, usize, usize, &str) -> Value| {
            Vec::from_iter(
                spans.iter().zip(0..).map(|(&(start, end, label), id)| make(id, start, end, label)),
            )
        };
        let linked = |make: &dyn Fn(usize, usize) -> Value| {
            Vec::from_iter(links.iter().map(|&(from, to)| make(from, to)))
        };
        let plain =
            each(&|_, start, end, label| json!({"start": start, "end": end, "label": label}));
        let (file, record) = match format {
            0 => {
                let entities = each(
                    &|id, start, end, label| json!({"id": id, "start_offset": start, "end_offset": end, "label": label}),
                );
                let relations =
                    linked(&|from, to| json!({"from_id": from, "to_id": to, "type": "support"}));
                (
                    format!("{name}/all.jsonl"),
                    json!({"id": review, "text": text, "entities": entities, "relations": relations}),
                )
            }
            1 => {
                let relations = linked(
                    &|from, to| json!({"head_span": plain[from], "child_span": plain[to], "label": "support"}),
                );
                (
                    "all.jsonl".to_owned(),
                    json!({"text": text, "spans": plain, "relations": relations, "_annotator_id": name, "answer": "accept"}),
                )
            }
            2 => {
                let mut result = each(
                    &|id, start, end, label| json!({"id": id, "value": {"start": start, "end": end, "labels": [label]}}),
                );
                result.extend(linked(&|from, to| json!({"type": "relation", "from_id": from, "to_id": to, "labels": ["support"]})));
                let task = json!({"id": review, "data": {"text": text}});
                (
                    format!("{name}{review}"),
                    json!({"result": result, "completed_by": {"email": name}, "task": task}),
                )
            }
            3 => {
                let links =
                    linked(&|from, to| json!({"source": from, "target": to, "type": "support"}));
                let annotation =
                    json!({"labels": each(&|_, _, _, label| json!(label)), "links": links});
                (
                    format!("{name}.jsonl"),
                    json!({"text": text, "clauses": plain, "annotations": [annotation]}),
                )
            }
            _ => {
                let spans = spans.iter().zip(0..).map(|(&(start, end, label), id)| {
                    format!("T{id}\t{label} {start} {end}\t{}\n", &text[start..end])
                });
                let links = links
                    .iter()
                    .map(|(from, to)| format!("R{from}\tsupport Arg1:T{from} Arg2:T{to}\n"));
                append(&format!("{name}/{review}.ann"), spans.chain(links).collect());
                append(&format!("{name}/{review}.txt"), text.clone());
                continue;
            }
        };
        append(&file, format!("{record}\n"));
    }
}

/// Agreement, disputes and gold, with each name of `renamed` put back, and in no order.
pub fn figures(shell: &Shell, renamed: &[(&str, &str)]) -> Value {
    fn unordered(value: &mut Value) {
        match value {
            Value::Array(items) => {
                items.iter_mut().for_each(unordered);
                items.sort_by_cached_key(Value::to_string);
            }
            Value::Object(fields) => fields.values_mut().for_each(unordered),
            Value::Number(number) => *value = json!(format!("{:.9}", number.as_f64().unwrap())),
            _ => {}
        }
    }
    let json = |line: &str| -> Value {
        let printed =
            renamed.iter().fold(shell.ok(line).0, |text, (new, old)| text.replace(new, old));
        let mut value = serde_json::from_str(&printed).unwrap();
        unordered(&mut value);
        value
    };
    let (agreement, disputes) =
        (json("agreement p.clausa --json"), json("disputes p.clausa --json --limit 999"));
    shell.ok("gold p.clausa");
    let gold = |review: &Value| {
        let gold =
            review["annotations"].as_array().unwrap().iter().find(|a| a["kind"] == "gold").unwrap();
        json!([review["id"], review["clauses"], gold["clauses"], gold["labels"], gold["links"]])
            .to_string()
    };
    let mut gold: Vec<_> = shell.export("p.clausa").iter().map(gold).collect();
    gold.sort();
    json!([agreement["fleiss_kappa"], agreement["krippendorff_alpha"], disputes, gold])
}

#[test]
fn renaming_annotators_and_shuffling_records_changes_no_figure() {
    let (names, mut others) = (["Ana", "Ben", "Cy", "Dov"], ["Wim", "Xia", "Yan", "Zoe"]);
    for seed in 0..10 {
        let mut dice = Dice(seed as u64);
        let team = team(&mut dice);
        let mut work: Vec<_> = team.iter().collect();
        let run = |work: &[&Work], now: [&str; 4]| {
            let shell = Shell::new();
            write(&shell, seed % 5, work, &now);
            assert!(
                shell
                    .ok("import p.clausa in")
                    .0
                    .starts_with(&format!("Added 5 reviews and {}", work.len()))
            );
            figures(&shell, &Vec::from_iter(now.into_iter().zip(names)))
        };
        let first = run(&work, names);
        dice.shuffle(&mut work);
        dice.shuffle(&mut others);
        assert!(first[0].is_string(), "seed {seed} has no kappa");
        assert_eq!(run(&work, others), first, "seed {seed}");
    }
}
