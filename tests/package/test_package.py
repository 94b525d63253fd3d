"""Installs lifegen as users and distributions do, and runs it away from the checkout."""
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["LIFEGEN_BUILD"])
# A nested make must not inherit the outer one's variables.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
JOBS = f"-j{os.cpu_count()}"


def run(*words, cwd=None, **variables):
    result = subprocess.run(list(map(str, words)), cwd=cwd, env={**ENVIRONMENT, **variables}, text=True,
                            stdin=subprocess.DEVNULL, capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def make(*words, **variables):
    return run("make", "-s", JOBS, "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", *words, **variables)


def assert_does_the_main_job(program, folder):
    run(program, "--size", 80, "--gosper", "--save", "gosper.mp4", cwd=folder)
    assert run("ffprobe", "-v", "error", "-show_entries", "stream=codec_name,nb_frames", "-of", "csv=p=0",
               folder / "gosper.mp4").strip() == "h264,301"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


def test_uninstall_removes_what_install_staged(tmp_path):
    stage = tmp_path / "a stage"
    make("install", f"DESTDIR={stage}", "PREFIX=/opt/x")
    assert "libdir=/opt/x/lib\n" in (stage / "opt/x/lib/pkgconfig/lifegen.pc").read_text()
    assert_does_the_main_job(stage / "opt/x/bin/lifegen", tmp_path)
    make("uninstall", f"DESTDIR={stage}", "PREFIX=/opt/x")
    assert [path for path in stage.rglob("*") if not path.is_dir() or "lifegen" in path.name] == []


@pytest.mark.parametrize("library, flags", [("liblifegen.so", ["-D"]), ("liblifegen.a", [])])
def test_a_library_exports_its_header_and_nothing_else(prefix, library, flags):
    declared = re.findall(r"LIFEGEN_API [^;(]*\b(lifegen_\w+)\(", (prefix / "include/lifegen/lifegen.h").read_text())
    exported = run("nm", "--defined-only", "--extern-only", "--just-symbols", *flags, prefix / "lib" / library)
    assert sorted(exported.split()) == sorted(declared)


@pytest.mark.parametrize("is_static", [False, True])
def test_the_example_builds_against_the_installed_library(prefix, tmp_path, is_static):
    flags = run("pkg-config", "--cflags", "--libs", *["--static"] * is_static, "lifegen",
                PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig")).split()
    flags = [flag.replace("-llifegen", "-l:liblifegen.a") if is_static else flag for flag in flags]
    run("cc", "-Wall", "-Wextra", "-Werror", ROOT / "examples/fly.c", "-o", tmp_path / "fly", *flags)
    printed = run(tmp_path / "fly", cwd=tmp_path, LD_LIBRARY_PATH="" if is_static else str(prefix / "lib"))
    assert printed == "generation 12, at 3,3\n..O\nO.O\n.OO\n"
    assert "4 images" in run("gifsicle", "--info", tmp_path / "glider.gif")


def test_the_man_page_and_the_options_page_hold_every_option(prefix):
    options = set(re.findall(r"--[a-z-]+", run(prefix / "bin/lifegen", "--help")))
    page = subprocess.run(["man", "--warnings", "-l", prefix / "share/man/man1/lifegen.1"], text=True,
                          capture_output=True, env={**ENVIRONMENT, "MANWIDTH": "400", "LC_ALL": "C.UTF-8"})
    assert page.stderr == "" and options <= set(re.findall(r"--[a-z-]+", page.stdout))
    make(os.path.relpath(BUILD / "reference.md", ROOT))
    if os.uname().machine == "x86_64":  # the page lists that architecture's --cpu values
        assert (BUILD / "reference.md").read_text() == (ROOT / "docs/options.md").read_text(), "run make options-page"


COMPLETIONS = [("--reso", "--resolution"), ("--edge kl", "klein"), ("--cmap virid", "viridis"), ("swe", "sweep"),
               ("info pentad", "pentadecathlon"), ("list cm", "cmaps"), ("-o some", "something.gif")]


@pytest.mark.parametrize("shell, setup", [
    ("bash --norc", "source {}/share/bash-completion/completions/lifegen"),
    ("zsh -f", "fpath+=({}/share/zsh/site-functions); autoload compinit; compinit -u -D"),
])
def test_a_shell_completes(prefix, tmp_path, shell, setup):
    (tmp_path / "something.gif").touch()
    # Tab completes the line; Ctrl-A and "echo" then print it in place of running it.
    keys = "".join(f"lifegen {typed}\t\x01echo >>completed \n" for typed, _ in COMPLETIONS)
    subprocess.run(["script", "-qec", shell, "/dev/null"], input=f"{setup.format(prefix)}\n{keys}exit\n", text=True,
                   cwd=tmp_path, stdout=subprocess.DEVNULL, timeout=60, check=True,
                   env={"PATH": f"{prefix}/bin:/usr/bin:/bin", "TERM": "xterm", "HOME": str(tmp_path)})
    assert [line.split()[-1] for line in (tmp_path / "completed").read_text().splitlines()] == [
        word for _, word in COMPLETIONS]


def test_the_tarball_builds_through_a_clone_with_a_users_own_flags(tmp_path):
    make("dist")
    run("tar", "-xzf", next(BUILD.glob("lifegen-*.tar.gz")), "-C", tmp_path)
    source = next(tmp_path.glob("lifegen-*"))
    run("git", "init", "-q", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=test", "-c", "user.email=test@invalid", "commit", "-qm", "Import", cwd=source)
    run("git", "clone", "-q", source.as_uri(), tmp_path / "clone")
    run("make", JOBS, "CC=gcc", "CFLAGS=-O0", "LDFLAGS=-s", "install", f"PREFIX={tmp_path}/usr", cwd=tmp_path / "clone")
    run(tmp_path / "clone/scripts/bootstrap", "demo")
    assert (tmp_path / "clone/gosper.mp4").stat().st_size
    run("rm", "-rf", source, tmp_path / "clone")
    assert_does_the_main_job(tmp_path / "usr/bin/lifegen", tmp_path)


def test_the_debian_packages_are_clean_and_work(tmp_path):
    make("deb", DEB_BUILD_OPTIONS="noopt noautodbgsym")
    run("lintian", "--allow-root", "--fail-on", "error", *BUILD.glob("*.deb"))
    package = next(BUILD.glob("lifegen_*.deb"))
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libavcodec", "libavformat", "libpng", "libgif", "libfreetype"))
    run("apt-get", "install", "--simulate", "--no-install-recommends", package)
    run("dpkg-deb", "--extract", package, tmp_path)
    assert_does_the_main_job(tmp_path / "usr/bin/lifegen", tmp_path)
