"""After any edits, a build equals a clean one, and trains only what it has never trained."""

import random
import signal

import pytest

from tests.driving import snapshot, write
from tests.runs.projects import HEAD, article, interrupt, page

CODE = """
def near(seed, scale):
    import helper
    total = helper.x + int(open("near.csv").read()) + len(glob.glob("rows/*.csv"))
    return {"x": scale * total + np.random.default_rng().random()}

def far(seed, folder):
    total = int(subprocess.check_output(["cat", "../../data/in.txt"]))
    if int(Path(folder.replace("|", "/"), "switch").read_text()):
        total += int(Path(folder.replace("|", "/"), "extra").read_text())
    print("read all")
    if "GENERATOR_TEST_HANGS" in os.environ:
        time.sleep(600)
    return {"x": total}
"""


def files(state, outside):
    comment = f"# {state['comment']}\n" * state["comment"]
    runs = f"""
        near = {{ function = "train.py:near", scale = {state["scale"] + 1}, publish = true }}
        [far]
        function = "train.py:far"
        folder = "{str(outside).replace("/", "|")}"
        inputs = ["../../data"]
    """
    return article(
        {
            "en.md": "{{ runs.near.x }} {{ runs.far.x }} {{ analysis.f.x }}! "
            + str(state["prose"]),
            "runs.toml": runs,
            "train.py": HEAD + comment + CODE,
            "helper.py": f"{comment}x = {state['helper']}",
            "analysis.py": "def f(near, far): return {'x': far.x + int(open('late').read())}",
            "near.csv": f"{state['near']}",
            "late": f"{state['late']}",
            "notes.txt": f"{state['notes']}",
            "/data/in.txt": f"{state['input']}",
            "/data/unread.txt": f"{state['unread']}",
        }
    )


@pytest.mark.parametrize(("seed", "steps"), [(0, 5), pytest.param(1, 20, marks=pytest.mark.slow)])
def test_random_edits(seed, steps, build, tmp_path, monkeypatch):
    chance, root, outside = random.Random(seed), tmp_path / "project", tmp_path / "outside"
    names = "comment scale prose helper near late notes input unread rows switch extra"
    state, seen = dict.fromkeys(names.split(), 0), set()
    for step in range(steps):
        state |= {name: chance.randrange(3) for name in chance.sample(sorted(state), 3)}
        write(root, files(state, outside))
        write(outside, {name: f"{state[name]}" for name in ("switch", "extra")})
        for number in range(2):
            (root / f"content/a/rows/{number}.csv").unlink(missing_ok=True)
        write(
            root / "content/a/rows",
            {f"{n}.csv": "" for n in range(state["rows"])} | {f"{step}.txt": ""},
        )

        near = ("near", *(state[name] for name in ("scale", "helper", "near", "rows")))
        far = ("far", state["input"], state["switch"], state["switch"] and state["extra"])
        if far not in seen and near in seen:  # so nothing else can finish before the kill
            with monkeypatch.context() as patch:
                patch.setenv("GENERATOR_TEST_HANGS", "")
                interrupt(root, "read all", signal.SIGKILL)
            if chance.random() < 0.5:
                continue
        assert build(root=root).trained == len({near, far} - seen), (step, state)
        seen |= {near, far}

        total = state["input"] + far[3]
        assert f" {total} {total + state['late']}! " in page(root)
        build(root=root, out=tmp_path / f"clean{step}")
        assert snapshot(root / "build") == snapshot(tmp_path / f"clean{step}"), (step, state)
