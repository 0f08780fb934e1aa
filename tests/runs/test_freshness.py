"""A run is trained again exactly when something that it read has changed."""

import os
import shutil
import subprocess
import tempfile

import h5py
import pytest
from platformdirs import user_cache_path

from generator import hashes
from generator.faults import BuildError
from generator.installation import PACKAGE
from generator.reads import access, disk, scanner, verifier
from tests.driving import generator, write
from tests.runs.projects import (
    HEAD,
    article,
    edit,
    one_run,
    runs_of,
    start,
    status,
    trained,
    wait_for,
)

# Each reads the number in one file, by a way of its own. OUT is a folder outside the project.
ROUTES = {
    "opened": ("opened.txt", "int(open('opened.txt').read())"),
    "mapped": ("mapped.txt", "int(np.memmap('mapped.txt', mode='r').tobytes())"),
    "by_cat": ("cat.txt", "int(subprocess.check_output(['cat', 'cat.txt']))"),
    "helper": ("helped.py", "__import__('importlib').import_module('helped').x"),
    "an_input": ("../../data/one.txt", "int(Path('../../data/one.txt').read_text())"),
    "by_c": ("../../data/two.txt", "int(subprocess.check_output(['cat', '../../data/two.txt']))"),
    "setting": ("OUT/setting.txt", "int(open(given).read())"),
    "f_string": ("OUT/f.txt", "int(open(f'{given[:-11]}f.txt').read())"),
    "home": ("OUT/home/.data/h.txt", "int(np.loadtxt(Path.home() / '.data/h.txt'))"),
    "variable": ("OUT/variable.txt", "int(open(os.environ['WHERE']).read())"),
    "program": ("OUT/p.txt", "int(subprocess.check_output(['cat', given[:-11] + 'p.txt']))"),
    "on_path": ("OUT/lib/mine/__init__.py", "__import__('mine').x"),
    "its_json": ("OUT/lib/other/x.json", "int(__import__('pkgutil').get_data('other', 'x.json'))"),
    "in_a_pool": ("OUT/pool.txt", "_pool(given[:-11] + 'pool.txt')"),
}
POOL = """
def _read(path):
    return int(open(path).read())

def _pool(path):
    import multiprocessing
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_read, [path])
"""


def move_home(monkeypatch, folder):
    monkeypatch.setenv("XDG_CACHE_HOME", str(user_cache_path()))
    monkeypatch.setenv("HOME", str(folder))


def test_each_way_of_reading_counts_and_nothing_else_does(build, tmp_path, monkeypatch, capfd):
    root, out = tmp_path / "project", tmp_path / "out"
    move_home(monkeypatch, out / "home")
    monkeypatch.setenv("WHERE", str(out / "variable.txt"))
    monkeypatch.setenv("PYTHONPATH", str(out / "lib"))

    def put(name, number):
        file = ROUTES[name][0].replace("OUT", str(out))
        write(root / "content/a", {file: f"x = {number}" if file.endswith(".py") else f"{number}"})

    code = HEAD + POOL
    runs = ""
    for name, (_, expression) in ROUTES.items():
        code += f"def {name}(seed, given):\n    return {{'x': {expression}}}\n"
        given = out / ("setting.txt" if name == "setting" else "nothing.txt")
        runs += (
            f"[{name}]\nfunction = 'train.py:{name}'\ngiven = '{given}'\ninputs = ['../../data']\n"
        )
        put(name, 1)
    write(out, {"lib/other/__init__.py": "", "lib/mine.egg-info/top_level.txt": "mine"})
    assert build(
        article({"en.md": "A", "train.py": code, "runs.toml": runs}), root=root
    ).trained == len(ROUTES)

    unread = {"notes.txt": "a", "try.ipynb": "{}", "only_widgets.py": "a = 1", "cat.svg": "<svg/>"}
    unread |= {"en.md": "![](cat.svg)", "/data/three.txt": "3", "train.py": f"# Note\n\n{code}"}
    write(out, {"unread.txt": "", "lib/mine/__init__.py": "x = (\n  1)  # the same"})
    monkeypatch.setenv("UNREAD", "1")
    os.utime(out / "f.txt")
    assert build(article(unread), root=root).trained == 0

    for changed in (list(ROUTES)[::2], list(ROUTES)[1::2]):
        capfd.readouterr()
        for name in changed:
            put(name, 2)
        build(root=root)
        why = trained(capfd.readouterr().err)
        assert sorted(why) == sorted(changed)
        assert all(runs_of(root)[name].x == 2 for name in changed)
        assert why.get("an_input", "../../data/one.txt changed") == "../../data/one.txt changed"
    for name in ROUTES:
        put(name, 1)
    assert build(root=root).trained == 0


def test_what_is_listed_or_looked_for(build, tmp_path, monkeypatch, capfd):
    root, out = tmp_path / "project", write(tmp_path / "out", {"a/1.txt": "", "b/1.csv": ""})
    monkeypatch.setenv("TOP", str(out)[1:])
    ways = {
        "listed": "len(os.listdir('/' + os.environ['TOP'] + '/a'))",
        "globbed": "len(glob.glob('*.csv'))",
        "deep": "len(list(Path('sub').rglob('*.csv')))",
        "by_ls": "len(subprocess.check_output(['ls']).split())",
        "split": "len('a//b'.split('//'))",
        "looked": "int(os.path.exists('extra.csv'))",
        "sized": "os.path.getsize('sub/x/1.csv')",
        "unset": "int(os.environ.get('RATE', 1))",
        "copied": "int(dict(os.environ).get('RATE', 1))",
        "placed": "len(os.environ.get('CUDA_VISIBLE_DEVICES', '') + os.getenv('HF_TOKEN', '')) * 0",
    }
    code = HEAD + "".join(f"def {n}(seed):\n    return {{'x': {way}}}\n" for n, way in ways.items())
    runs = "".join(f"[{name}]\nfunction = 'train.py:{name}'\n" for name in ways)
    build(
        article({"en.md": "A", "train.py": code, "runs.toml": runs, "sub/x/1.csv": "1"}), root=root
    )

    def after(files):
        capfd.readouterr()
        build(article(files), root=root)
        return trained(capfd.readouterr().err)

    assert after({"notes.txt": "", "sub/x/notes.txt": ""}) == {"by_ls": "notes.txt appeared"}
    write(out, {"a/2.txt": ""})
    for name, value in {"RATE": "2", "CUDA_VISIBLE_DEVICES": "1", "HF_TOKEN": "t"}.items():
        monkeypatch.setenv(name, value)
    why = after({"extra.csv": "", "sub/x/1.csv": "12", "sub/y/2.csv": ""})
    assert why.keys() == ways.keys() - {"placed", "split"}
    assert why["unset"] == "the variable RATE changed"
    assert [run.x for run in runs_of(root).values()] == [2, 1, 2, 4, 2, 1, 2, 2, 2, 0]


def test_a_library_in_c_reads_and_writes_named_files(build, tmp_path):
    def save(name, number):
        with h5py.File(tmp_path / name, "w") as file:
            file["x"] = number

    body = f"""
        import h5py
        with h5py.File("{tmp_path}/result.h5", "w") as file:
            file["seed"] = seed
        for _ in range(2):
            with open("{tmp_path}/log.txt", "a") as log:
                log.write("line\\n")
        os.makedirs("{tmp_path}/outputs", exist_ok=True)
        Path("{tmp_path}/outputs", str(len(os.listdir("{tmp_path}/outputs")))).touch()
        return {{"x": h5py.File("{tmp_path}/a.h5")["x"][()] + h5py.File(f"{{data}}/b.h5")["x"][()]}}
    """
    (tmp_path / "data").mkdir()
    save("a.h5", 1), save("data/b.h5", 10)
    root, files = tmp_path / "p", one_run(body, f"data = '{tmp_path}/data'\nseeds = [0, 1]", "data")
    assert [build(files, root=root, jobs=1).trained, build(root=root).trained] == [2, 0]
    for name, number, total in [("a.h5", 2, 12), ("data/b.h5", 20, 22)]:
        save(name, number)
        assert build(root=root, jobs=1).trained == 2
        assert runs_of(root).r.x == total


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("os.path.exists('../../data/d.txt')", "../../data/d.txt is not among the files"),
        ("os.listdir('../../data')", "../../data is not among the files"),
        ("(Path(__file__).parents[2] / 'data/d.txt').is_file()", "list it under a run's inputs"),
        ("open('../in/a.txt', 'a')", "../in/a.txt is under inputs, which are read-only"),
        ("Path('../in/new.txt').write_text('')", "../in/new.txt is under inputs"),
        ("np.memmap('../in/large.bin')", "../in/large.bin is under inputs"),
        ("os.system('echo >> ../in/a.txt')", "../in/a.txt is under inputs"),
        ("os.system('touch ../in/new.txt')", "../in/new.txt is under inputs"),
    ],
)
def test_what_is_out_of_bounds(statement, message, build, tmp_path):
    data = {"/data/d.txt": "", "../in/a.txt": "a", "../in/large.bin": bytes(2_000_000)}
    with pytest.raises(BuildError, match=message):
        build(one_run(f"{statement}\nreturn {{}}", "inputs = ['../in']", files=data))
    assert sorted(path.name for path in tmp_path.glob("content/in/*")) == ["a.txt", "large.bin"]
    assert (tmp_path / "content/in/a.txt").read_text() == "a"


@pytest.mark.parametrize("many", [5000, 3], ids=["file by file", "as a whole"])
def test_inputs_are_handed_over_as_they_are(many, build, tmp_path, monkeypatch):
    monkeypatch.setattr(scanner, "MANY_FILES", many)
    body = """
        large = os.stat("../../data/large.bin")
        return {
            "names": sorted(os.listdir("../../data")),
            "said": subprocess.check_output(["../../data/tool"], text=True),
            "text": [Path(f"../../data/{n}.csv").read_bytes()[:4].decode() for n in "sl"],
            "file": large.st_ino,
        }
    """
    data = {"/data/.zarray": "{}", "/data/tool": "#!/bin/sh\necho hi", "/data/s.csv": b"a\r\nb\r\n"}
    data |= {
        "/data/l.csv": b"\xef\xbb\xbf" + b"a\r\nb\r\n" * 400_000,
        "/data/large.bin": bytes(2**21),
    }
    write(tmp_path, one_run(body, "inputs = ['../..']\nseeds = [0, 1, 2]", files=data))
    (tmp_path / "data/empty").mkdir()
    (tmp_path / "data/tool").chmod(0o755)
    build()
    run = runs_of(tmp_path).r
    assert run.names == [".zarray", "empty", "l.csv", "large.bin", "s.csv", "tool"]
    assert (run.said, run.text) == ("hi\n", ["a\nb\n"] * 2)
    assert len({seed.file for seed in run.seeds}) == 1
    assert not [path for path in tmp_path.glob("build/cache/runs/*/work/**/*") if path.is_file()]

    assert build(article({"en.md": "Other", "/data/s.csv": "a\nb\n", "/README": ""})).trained == 0
    assert build(article({"/data/l.csv": "c"})).trained == 3


def test_an_input_within_a_large_one(build, tmp_path, monkeypatch):
    monkeypatch.setattr(scanner, "MANY_FILES", 2)
    data = {f"../data/{name}": "" for name in "abc"}
    body = "return {'names': sorted(os.listdir('../data'))}"
    build(one_run(body, "inputs = ['../data', '../data/b']", files=data))
    assert runs_of(tmp_path).r.names == ["a", "b", "c"]


def test_no_job_gets_what_another_did_to_its_copy(build, tmp_path):
    body = """
        found = {str(file): file.read_text() for file in Path("data").rglob("*.txt")}
        commands = ["true", "echo 2 > data/in/a.txt", "touch data/in/b.txt", "rm -r data/in"]
        os.system(commands[seed % 4])
        return {"found": found}
    """
    files = {"data/in/a.txt": "1", "data/other/c.txt": "3"}
    build(one_run(body, "seeds = [0, 1, 2, 3, 4]", files=files), jobs=1)
    assert [seed.found for seed in runs_of(tmp_path).r.seeds] == [files] * 5
    left = [path.name for path in tmp_path.glob("build/cache/runs/*/work/**/*.txt")]
    assert sorted(left) == ["a.txt", "b.txt"]


def test_an_unchanged_input_is_not_read_again(build, tmp_path, monkeypatch):
    large = write(tmp_path, {"far/large.bin": bytes(2**21)}) / "far/large.bin"
    root, files = tmp_path / "p", one_run("return {}", "inputs = ['~/far']")
    move_home(monkeypatch, tmp_path)
    build(files, root=root)
    read, chunks = [], hashes.chunks
    monkeypatch.setattr(hashes, "chunks", lambda path: read.append(str(path)) or chunks(path))
    assert (build(root=root).trained, str(large) in read) == (0, False)
    large.write_bytes(b"1" * 2**21)
    assert (build(root=root).trained, str(large) in read) == (1, True)


def test_where_the_file_system_records_nothing_every_file_counts(build, monkeypatch):
    monkeypatch.setattr(access, "records_access", lambda *_: False)
    build(one_run("return {}", files={"maybe.bin": "1"}))
    assert build(article({"en.md": "Other", "unused.py": "a = 1"})).trained == 0
    assert build(article({"maybe.bin": "2"})).trained == 1


def test_a_large_named_folder_is_not_hashed(tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys("abc", "1"))
    assert len(disk.one_by_one(str(tmp_path), ())) == 4
    monkeypatch.setattr(disk, "LARGE_FOLDER_BYTES", 2)
    assert disk.one_by_one(str(tmp_path), ()) is None


def test_an_edit_during_a_build_and_its_reverting(tmp_path):
    body = f"""
        print("waiting")
        while not os.path.exists("{tmp_path}/go"):
            time.sleep(0.02)
        sys.path.append(os.sep + "{str(tmp_path)[1:]}/lib")
        import helper, far
        return {{"x": helper.x, "far": far.x}}
    """
    files = one_run(body, "seeds = [0, 1]", files={"helper.py": "x = 1"})
    root, far = (
        write(tmp_path / "p", files),
        write(tmp_path, {"lib/far.py": "x = 1"}) / "lib/far.py",
    )
    process = start(root, "--jobs", "1")
    wait_for(process, "waiting")
    write(root, article({"helper.py": "x = 2", "notes.txt": "saved meanwhile"}))
    edit(far, "1", "2")
    write(tmp_path, {"go": ""})
    assert "runs trained: 2" in process.communicate()[0]

    write(root, article({"helper.py": "x = 1"}))
    edit(far, "2", "1")
    assert generator("build", root).returncode == 0
    assert [(seed.x, seed.far) for seed in runs_of(root).r.seeds] == [(1, 1)] * 2


def test_data_that_changes_under_a_run_has_it_trained_again(tmp_path):
    body = f"""
        x = int(open("{tmp_path}/x.txt").read())
        print("waiting")
        while x == 1 and not os.path.exists("{tmp_path}/go"):
            time.sleep(0.02)
        return {{"x": x}}
    """
    process = start(root := write(write(tmp_path, {"x.txt": "1"}) / "p", one_run(body)))
    wait_for(process, "waiting")
    write(tmp_path, {"x.txt": "2", "go": ""})
    assert "runs trained: 2" in process.communicate()[0]
    assert runs_of(root).r.x == 2


def test_installed_packages(tmp_path):
    """A reinstall at one version counts. Plumbing that a library loads does not."""
    folder = tmp_path / "site-packages"

    def install(name, version, code):
        for old in folder.glob(f"{name}-*"):
            subprocess.run(["rm", "-r", old], check=True)
        info = f"{name}-{version}.dist-info"
        record = f"{name}/__init__.py,sha256={hash(code)},1\n"
        metadata = f"Name: {name}\nVersion: {version}\n"
        files = {
            f"{name}/__init__.py": code,
            f"{info}/RECORD": record,
            f"{info}/METADATA": metadata,
        }
        write(folder, files)

    def why():
        done = generator(
            "build", root, env={"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
        )
        assert done.returncode == 0, done.stderr
        return trained(done.stderr)

    root = write(tmp_path / "p", one_run("import mine\nreturn {'x': mine.x}"))
    install("mine", "1", "import fsspec, under\nx = 1")
    for name in ("fsspec", "under", "unused"):
        install(name, "1", "")
    assert why() == {"r": ""}
    install("fsspec", "2", "a = 1"), install("unused", "2", "a = 1")
    assert why() == {}
    install("mine", "1", "import fsspec, under\nx = 2"), install("under", "2", "")
    assert why() == {"r": "mine 1 was installed again, with other files, under 1 became under 2"}
    libraries = (root / "build/site/en/a/index.html").read_text().partition("Libraries: ")[2]
    assert libraries.startswith("mine 1, numpy")
    assert "under" not in libraries[:60]


def test_each_article_has_its_own_helper(build, tmp_path, monkeypatch):
    (odd := tmp_path / "back\\slash").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(odd))
    root = tmp_path / "p"
    for number, slug in enumerate("ab"):
        analysis = "import helper\ndef f():\n    return {'x': helper.x}"
        files = {
            "analysis.py": analysis,
            "helper.py": f"x = {number}",
            "en.md": "{{ analysis.f.x }}!",
        }
        write(root, article(files, slug))
    build(root=root, jobs=1)
    assert "1!" in (root / "build/site/en/b/index.html").read_text()


def test_python_is_keyed_by_what_it_means_and_alike_on_every_version():
    source = (
        'def f(a, *, b=1):\n    return f"é{a!r:>{b}}" "x" + f"{a}{b:.2f}", {**a}, b"", None, ...\n'
    )
    assert hashes.code_content(source).digest == "2e96ac452aaf6b4cef8f1352"
    assert hashes.code_content(f"# c\n\n{source.replace('a, *', 'a ,*')}") == hashes.code_content(
        source
    )
    for old, new in [("=1", "=True"), ("=1", "=1.0"), ("!r", ""), ('"x"', '"y"'), ("None", "[]")]:
        assert hashes.code_content(source.replace(old, new)) != hashes.code_content(source)


def test_a_comment_in_the_trainer_trains_nothing(build, tmp_path, monkeypatch):
    copy = shutil.copytree(PACKAGE, tmp_path / "generator")
    monkeypatch.setattr(verifier, "PACKAGE", copy)
    build(one_run("return {}", "[net]\ngroup = 'Z2'\nepochs = 1"))
    edit(copy / "training/cost.py", "import math", "import math  # a comment")
    assert build().trained == 0
    edit(copy / "training/cost.py", "BLOCK_FLOATS = ", "BLOCK_FLOATS = 1 + ")
    (copy / "algebra/network.py").write_text("")
    own, net = status(tmp_path).values()
    assert "generator/training/cost.py changed" in net["why"]
    assert own["state"] == "fresh"
