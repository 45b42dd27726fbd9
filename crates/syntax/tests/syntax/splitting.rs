//! Each case is a text with `|` where a clause starts.

use clausa_corpus::TextIndex;
use clausa_syntax::split;

fn check(cases: &[&str]) {
    let mut faults = Vec::new();
    for case in cases {
        let text = case.replace('|', "");
        let index = TextIndex::new(&text);
        let found: Vec<&str> = split(&text).into_iter().map(|span| index.slice(span)).collect();
        if found != case.split('|').map(str::trim).collect::<Vec<_>>() {
            faults.push(format!("wanted {case:?}\n   got {:?}", found.join(" |")));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn clauses_inside_a_sentence() {
    check(&[
        "Dreadful pool/gym/sauna. |There was a cold, dim, narrow, tiled hall.",
        "The towel supply was meagre, |water pressure low, |and shower curtains dirty.",
        "The couple next to us had a nicer view – |ask if you can get a corner room (especially if staying a week).",
        "The lobby was grand |and the staff were kind.",
        "The bed was soft, |but the street was noisy.",
        "The lift was broken, |so we took the stairs.",
        "We left early |because the heating did not work.",
        "Although the room was small, |it had everything we needed.",
        "The breakfast was superb, |they bake their own bread.",
        "The pool was closed; |nobody had told us.",
        "Great location |but noisy rooms.",
        "We asked for a cot |but never got one.",
        "It was cheap... |we soon learned why.",
    ]);
}

#[test]
fn phrases_stay_whole() {
    check(&[
        "The rug was so stained it looked like it had a pattern.",
        "We could see the Harbour Bldg. & Union Bldg.",
        "It is a small but very charming hotel.",
        "The bed and the sofa were new.",
        "We swam, ate and slept.",
        "They serve eggs, bacon, fruit and coffee.",
        "If you arrive late, the door is locked.",
        "If it rains and the bar is shut, you have nowhere to sit.",
        "When we arrived, the room was ready.",
        "After a long flight, we wanted a shower.",
        "Unfortunately, the spa was closed.",
        "The suite, which faced the park, was quiet.",
        "The porters - all three of them - were kind.",
        "The pool was not as warm as we had hoped.",
        "The walls were so thin that we heard everything.",
        "It was the best meal I have had.",
        "The front desk staff was friendly.",
        "Like I said, the beds were fine.",
        "The top rooms -- we saw one of them -- are worth the money.",
        "The hall (just painted, we were told) was clean and bright.",
        "Sam and the children and I were tired.",
        "Tip: if you come by car, take the second exit.",
        "The hall smelled damp probably because it had rained.",
        "Check-in runs from 3 - 6 every day.",
    ]);
}

#[test]
fn full_stops_that_end_nothing() {
    check(&[
        "We were in Rm. 12 on the top floor.",
        "I give it 4.5 stars.",
        "Mr. Okafor and Dr. Lind met us at the St. Clair entrance.",
        "It cost $1,249.50 for the week. |Breakfast ends at 10.30 a.m. on Sundays.",
        "It is a 5 min. walk, approx. 400 m.",
        "Bring extras, e.g. Towels or soap.",
        "See https://example.com/a.b?c=1. |We booked on Example.com by mail to a.b@example.org.",
        "It is on Elm St. |The park is next door.",
        "They had tea, coffee etc. |Parking was free.",
        "The answer was no. |We left.",
    ]);
}

#[test]
fn sentence_ends() {
    check(&[
        "The view was great.|Staff were kind.",
        "the view was great.|staff were kind",
        "Loved it!!! |Will return!?! |Thanks to all.",
        "What a week... |The sea was warm… |Go.",
        "!!! Avoid this place. |Dirty . . .",
        "He said \"Not my job. Ask her.\" |We gave up.",
        "\"Welcome!\" said the sign.",
        "The bath (yes, a real one! we checked) was huge. |(Bring soap.) |Towels were thin.",
        "\"Nice bar. |Poor food.\"",
        "Good coffee. |$5 a cup.",
    ]);
}

#[test]
fn titles_lists_and_lines() {
    check(&[
        "A fine weekend\n|We came for the opera.",
        "A fine weekend\r\n\r\n|We came for the opera.\r\n|It rained.",
        "Pros:\n|- big bed\n|- quiet street\n|Cons:\n|* no lift",
        "1. Clean sheets\n|2. Good coffee\n|3) Free bikes",
        "Two faults: |1) thin walls |2) weak coffee",
        "• big bed |• quiet street",
        "✅ big bed\n|❌ no lift",
        "We stayed for three nights in a room at the\r\nback of the building with a fine view over\r\nthe river. |The staff at the desk sent us to\r\nMadame Rose for dinner.",
        "great bed\n|lovely staff\n|awful coffee",
    ]);
}

#[test]
fn emoji_and_other_scripts() {
    check(&[
        "Loved it! 👨‍👩‍👧‍👦👍🏽 |The kids did too.",
        "Great pool 😍 |Staff were kind :) |Go now",
        "We ❤️ this place.",
        "🇩🇪🇫🇷 😀",
        "房间很干净。|服务很好！|会再来",
        "Номер чистый. |Персонал вежливый!",
        "الغرفة نظيفة؟ |نعم",
        "Le café était bon. |Très calme.",
    ]);
}

#[test]
fn html_is_never_cut_inside() {
    check(&[
        "The B&amp;B was lovely.<br /><br />|We didn&#39;t want to leave. |Staff said &quot;come back&quot; |and we will.",
        "Noisy room.<br>|Trams ran all night &amp; we slept badly.",
        "<p>A fine caf&eacute;</p>|<p>The bar was <a href=\"x.html?a=1;b\">shut</a>.</p>",
        "Great view.&nbsp;|<b>Staff were kind.</b> |We didn&#x2019;t mind the lift.",
        "It is <5 minutes away. |Rooms cost >100.",
        "<br>",
    ]);
}

#[test]
fn chinese_and_japanese_are_cut_at_their_commas() {
    check(&[
        "酒店位置很好，|离地铁站只有五分钟，|但是房间太小了，|隔音也很差。|前台服务很热情！|下次还会来。",
        "房间很干净,|早餐也不错.|就是停车不方便.|总体满意",
        "位置很好 |房间干净 |服务热情 |早餐一般",
        "服务员说：“没有空房了。”|我们只好走了。",
        "毛巾、牙刷都有；|有wifi，|一晚1,200元。",
        "駅から近くて便利でしたが、|部屋は狭かったです。|朝食は美味しく、|スタッフも親切でした！",
        "部屋、風呂、トイレはきれいでした。|「また来てね。」と言われました。",
        "このホテルは、静かです。",
    ]);
}

#[test]
fn abbreviations_and_ordinals_of_other_languages_end_no_sentence() {
    check(&[
        "Wir waren am 3. Mai dort und zahlten ca. 120 Euro. |Das Frühstück war gut, weil es z. B. frisches Obst gab.",
        "Unser Zimmer im 2. Stock hatte einen Balkon. |Ich gebe eine 2. |Die Lage ist gut.",
        "Es gab Brot bzw. Brötchen, d. h. Gebäck, inkl. Butter und z.B. Honig.",
        "La Sra. García nos atendió muy bien. |Está a 5 min. de la playa de San Juan.",
        "El Sr. Pérez vive en la Avda. Libertad.",
        "Tuvimos que hacer el Check-out antes de las diez y sin desayunar.",
        "Mme. Roux nous a reçus, p. ex. avec du thé.",
        "We were in room 3. |May we never return.",
    ]);
}

#[test]
fn no_punctuation() {
    check(&[
        " The bed was huge |Staff were very kind |We didn t like the coffee ",
        "Lovely garden |Friendly staff |Close to the station",
        "The room was cold |but the staff brought a heater |It s a short walk to Green Park",
        "the room was lovely |we slept very well |the staff were helpful",
        "If the parking was cheaper I would stay again",
    ]);
}

#[test]
fn careless_typing() {
    check(&[
        "They helped when we needed it.|Though the hotel is far out, |a taxi costs little.",
        "We had a lovely stay|The staff were helpful|I would go back",
        "We found it on TripAdvisor and ate at McDonalds.",
        "the room was tiny,|the shower leaked |and nobody came to fix it.|never again",
        "THE ROOM WAS FILTHY |AND THE STAFF DID NOT CARE",
        "Great pool, |rude staff.",
        "The room had towels, robes, slippers and a safe.",
        "We got a corner room, |which was a nice surprise.",
    ]);
}

#[test]
fn other_languages_are_cut_only_at_sentence_ends_and_semicolons() {
    check(&[
        "La chambre était propre, le personnel aimable, mais le quartier bruyant. |Bon prix; |on reviendra.",
        "Camera pulita, personale gentile, colazione ottima, posizione comoda.",
        "De kamer was klein, het bed was hard, maar het ontbijt was heerlijk.",
        "Pokój czysty, obsługa miła, śniadanie smaczne.",
        "The room was clean, |and the staff were kind. |Das Zimmer war sauber, und wir waren sehr froh.",
    ]);
}

#[test]
fn a_long_text_is_cut_as_its_parts_are() {
    check(&["The lobby was grand |and the staff were kind. |".repeat(200).trim_end_matches('|')]);
}

#[test]
fn blank_text_has_no_clauses() {
    assert_eq!(split(""), []);
    assert_eq!(split(" \r\n\t\u{a0}"), []);
}
