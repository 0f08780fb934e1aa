"""What to write in the place of a command or an environment that KaTeX cannot have."""

_REPLACEMENTS = {
    r"\mathbbm \mathds \bbold": r"\mathbb, or \mathbf{1}",
    r"\textsc \textsl \emph \intertext \shortintertext": r"\text",
    r"\hfill \hfil \indent": r"\quad",
    r"\multicolumn \multirow \cline": r"plain cells and \hline",
    r"\cref \Cref \autoref": r"\ref or \eqref",
    r"\cite \citep \citet \footnote": "it outside the formula",
    r"\label": "$$ … $$, since only a display has a label",
    r"\bbox \enclose": r"\boxed or \colorbox",
    r"\cancelto": r"\cancel",
    r"\sideset \prescript \tensor": "{}_a^b X",
    r"\overparen \wideparen": r"\overgroup",
    r"\SI \si \qty \num \unit": r"\pu{3 m/s}",
    r"\DeclareMathAlphabet \newenvironment \NewDocumentCommand": r"\newcommand",
    r"\xymatrix tikzcd": "the environment CD",
    "IEEEeqnarray numcases empheq dmath": "align or cases",
    "multlined": "gathered",
    "tabular tabularx table": "a Markdown table in /// table | name",
    "figure tikzpicture subfigure algorithm": "/// figure | file",
    "itemize enumerate description": "a Markdown list",
    "theorem lemma proposition corollary conjecture definition example exercise remark proof": (
        "/// NAME … ///"
    ),
}


def advice(reason: str) -> str:
    """To follow KaTeX's reason for refusing a formula. Empty if we have none."""
    name = reason.rpartition(": ")[2].rstrip("*")
    for names, instead in _REPLACEMENTS.items():
        if name in names.split():
            return f"; write {instead.replace('NAME', name)}"
    return ""
