"""Generated pages and bibliographies. The same number always gives the same text."""

import random

SHAPES = (
    r"x_{%d} + y^{%d}",
    r"\chi_{%d}(k) = e^{2\pi i k/%d}",
    r"\frac{a_{%d}}{b + %d}",
    r"\sum_{k=0}^{%d} \cos(%d \omega k)",
    r"\sqrt{%d} \le \lVert W \rVert_{%d}",
)
SYMBOLS = ("x", "n", "G", r"\rho", "W_1", r"\mathbb{Z}_p", "f(x)", r"\omega", "g^{-1}", r"\chi_k")
SENTENCES = {
    "en": "a network learns the table of its group, and each neuron settles on one frequency",
    "pl": "sieć uczy się tabliczki w grupie, a każdy z neuronów wybiera jedną częstotliwość",
    "ru": "сеть учит таблицу в группе, и каждый нейрон выбирает одну из частот",
}
LISTING = """```python
def step_%d(weights: Floats, rate: float = 0.01) -> Floats:
    # One step of gradient descent.
    for layer, gradient in zip(weights, gradients(weights)):
        layer -= rate * gradient
    return weights
```"""


def formulas(number: int, count: int, rst: bool = False) -> str:
    """A page of little else. Every formula is distinct, and every tenth is a display."""
    draw = random.Random(number)
    inline, display = (":math:`%s`", "\n\n.. math:: %s\n\n") if rst else ("$%s$", "\n\n$$%s$$\n\n")
    text = f"Page {number}\n=========\n\n" if rst else f"---\ntitle: Page {number}\n---\n"
    for n in range(count):
        tex = draw.choice(SHAPES) % (number, n)
        text += "The *next* step needs " + (display if n % 10 == 9 else inline + " and ") % tex
    return text + "so it ends.\n"


def paper(number: int, language: str, works: int) -> str:
    """Ten sections, each with a theorem, a table, code, a note and two of these many works cited.

    It has about 4,000 words and 300 formulas, of which half are symbols that recur.
    """
    draw, words = random.Random(number), SENTENCES[language].split()
    shuffle = random.Random(f"{number}{language}")

    def formula() -> str:
        return draw.choice(SHAPES) % (number, draw.randrange(1000))

    def sentence() -> str:
        first, *others, last = shuffle.sample(words, len(words))
        return (
            f"{first.title()} ${draw.choice(SYMBOLS)}$ {' '.join(others)} *{last}* ${formula()}$."
        )

    def paragraph() -> str:
        plain = [f"{' '.join(shuffle.sample(words, len(words))).capitalize()}." for _ in range(3)]
        return "\n".join([sentence(), *plain, sentence(), sentence()])

    def citation() -> str:
        return f"@work{draw.randrange(works)}" if works else "it"

    blocks = [f"---\ntitle: Paper {number}\ndate: 2027-01-02\nauthors: [A. Author]\n---"]
    for n in range(10):
        rows = "".join(f"| {words[row]} | {draw.random():.3f} |\n" for row in range(5))
        blocks += [
            f"## {words[n].title()} {{#sec:s{n}}}",
            f"{paragraph()} [{citation()}]",
            f"$${formula()} \\label{{eq:e{n}}}$$",
            f"{paragraph()} {citation()}: @eq:e{n}, @thm:t{n}, @tbl:t{n}.^[{words[0]}]",
            f"/// theorem | t{n}\n{paragraph()}\n///",
            f"/// proof\n{paragraph()}\n///",
            f"/// table | t{n}\n| A | B |\n| --- | ---: |\n{rows}\n{sentence()}\n///",
            f"- {sentence()}\n- `weights` [{words[1]}](https://example.org/{n})",
            LISTING % n,
        ]
    return "\n\n".join(blocks) + "\n"


def bibliography(count: int) -> str:
    """Entries of about 500 bytes, with the keys work0, work1 and so on."""
    draw, words = random.Random(count), SENTENCES["en"].replace(",", "").split()
    names = (r"M{\"u}ller", "Nowak", r"Garc{\'i}a", "Chen", "Okafor", "van der Berg", "Smith")
    entries = []
    for n in range(count):
        authors = (f"{draw.choice(names)}, {draw.choice('ABCDEFGH')}." for _ in range(1 + n % 5))
        title = " ".join(draw.sample(words, 8)).capitalize()
        kind, venue = ("article", "journal") if n % 3 else ("inproceedings", "booktitle")
        fields = {
            "author": " and ".join(authors),
            "title": rf"{title} of $\mathbb{{Z}}_{{{n}}}$" if n % 20 == 0 else f"{title} {n}",
            venue: r"Annals of {Learning} \& Groups",
            "year": 1950 + draw.randrange(75),
            "volume": draw.randrange(1, 99),
            "pages": f"{n}--{n + 20}",
            "doi": f"10.1234/work.{n}",
            "abstract": " ".join(draw.choices(words, k=40)),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        entries.append(f"@{kind}{{work{n},\n{lines}}}\n")
    return "\n".join(entries)
