"""Made-up rows in the layout of each corpus. A cue word decides each label."""

import csv
from itertools import cycle
from random import Random

import pyarrow
import pyarrow.parquet
from tiny import FILLER

from umbrage.data.corpora.shared_tasks import EDOS_CATEGORIES, EDOS_VECTORS

LTEDI = {"Non-anti-LGBT+ content": "", "Homophobic": "idiot", "Transphobic": "cash"}
SIZES = {"train": 88, "dev": 22, "test": 44}
DISCLAIMER = [["-----"], ["A disclaimer."], ["-----"], []]
SYNONYMS = [
    ["good", "fine"],
    ["reply", "answer", "response"],
    ["never", "ever"],
    ["women", "ladies"],
]


def write_rows(path, rows, delimiter=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return path


def write_all(folder):
    random = Random(0)

    def text(cue=""):
        words = [*random.choices(FILLER, k=6), cue]
        return " ".join(random.sample(words, len(words))).strip()

    for write in (_edos, _extras, _ltedi, _patronising):
        write(folder, text)
    write_wordnet(folder / "wordnet")
    return folder


def _edos(folder, text):
    rows = [["rewire_id", "text", "label_sexist", "label_category", "label_vector", "split"]]
    vectors = cycle(EDOS_VECTORS.values())
    for split, size in SIZES.items():
        for number in range(size):
            row = [text(), "not sexist", "none", "none"]
            if number % 2:
                vector = next(vectors)
                category = [*EDOS_CATEGORIES.values()][int(vector[0]) - 1]
                row = [text("idiot"), "sexist", category, vector]
            rows.append([f"post-{len(rows)}", *row, split])
    write_rows(folder / "edos" / "edos_labelled_aggregated.csv", rows)


def _extras(folder, text):
    rows = [[n, text("idiot" * (n % 2)), "TRUE" if n % 2 else "FALSE"] for n in range(20)]
    write_rows(folder / "call_me_sexist" / "sexism_data.csv", [["id", "text", "sexist"], *rows])
    texts = {
        "text": [text("idiot" * (n % 2)) for n in range(60)],
        "source": ["edos"] * 10 + ["forum"] * 50,
        "split": ["train"] * 55 + ["dev"] * 5,
    }
    (folder / "open").mkdir()
    pyarrow.parquet.write_table(pyarrow.table(texts), folder / "open" / "labelled.parquet")
    labels = ["antagonize", "dismissive", "generalisation", "generalisation_unfair", "hostile"]
    header = ["_unit_id", "comment", "condescending", "sarcastic", *labels]
    for name in ("val", "test"):
        rows = [[n, text("idiot" * (n % 2)), n % 2, 0, 0, 0, 0, "", 0] for n in range(40)]
        write_rows(folder / "unhealthy_comments" / f"{name}.csv", [header, *rows])


def _ltedi(folder, text):
    for language in ("eng", "tam", "eng-tam"):
        for split, size in SIZES.items():
            classes = cycle([*LTEDI, *["Non-anti-LGBT+ content"] * 2])
            rows = [[kind, text(LTEDI[kind]), ""] for kind in (next(classes) for _ in range(size))]
            name = f"{language}_3_{split}.tsv".replace("eng-tam_3_test", "eng_tam_3_test")
            write_rows(folder / "ltedi2022" / name, [["category", "text  ", ""], *rows], "\t")


def _patronising(folder, text):
    folder = folder / "dont_patronize_me"
    paragraphs = []
    for split in ("train", "dev"):
        listed = [["par_id", "label"]]
        for number in range(SIZES[split]):
            flags = [int(number % 14 == 2 * category) for category in range(7)]
            row = ["@@1", "homeless", "nz", text("idiot" * any(flags)), 3 * any(flags)]
            paragraphs.append([len(paragraphs) + 1, *row])
            listed.append([len(paragraphs), str(flags)])
        write_rows(folder / f"{split}_semeval_parids-labels.csv", listed)
    write_rows(folder / "dontpatronizeme_pcl.tsv", DISCLAIMER + paragraphs, "\t")
    rows = [[f"t_{n}", "@@2", "refugee", "gh", text()] for n in range(SIZES["test"])]
    write_rows(folder / "task4_test.tsv", rows, "\t")


def write_wordnet(folder):
    """Each word has one sense, and all are nouns."""
    folder.mkdir(parents=True)
    data = index = "  1 A licence.\n"
    for words in SYNONYMS:
        index += "".join(f"{word} n 1 0 1 0 {len(data):08}  \n" for word in words)
        data += f"{len(data):08} 03 n {len(words):02x} {' 0 '.join(words)} 0 000 | a gloss\n"
    for part in ("noun", "verb", "adj", "adv"):
        (folder / f"index.{part}").write_text(index if part == "noun" else "")
        (folder / f"data.{part}").write_text(data if part == "noun" else "", newline="")
    return folder
