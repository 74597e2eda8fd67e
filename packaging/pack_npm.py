"""Makes the npm package from the binaries in a folder's wheels, one for each platform,
and from the library in npm/src.

Usage: pack_npm.py FOLDER
"""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
NPM = shutil.which("npm") or "npm"

# What a wheel's platform tag holds, and Node's word for it.
SYSTEMS = {"linux": "linux", "macosx": "darwin", "win_": "win32"}
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def node_platform(wheel: Path) -> str:
    tag = wheel.stem.rpartition("-")[2]
    words = [
        next((word for part, word in table.items() if part in tag), None)
        for table in (SYSTEMS, PROCESSORS)
    ]
    if None in words:
        sys.exit(f"error: npm has no name for the platform of {wheel.name}")
    return "-".join(map(str, words))


def extract_binary(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        (member,) = (name for name in archive.namelist() if ".data/scripts/" in name)
        binary = folder / Path(member).name
        folder.mkdir(parents=True)
        binary.write_bytes(archive.read(member))
        binary.chmod(0o755)


def build_library() -> None:
    if not (HERE.parent / "node_modules/rolldown").exists():
        install = [NPM, "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(install, cwd=HERE.parent, check=True)
    subprocess.run(["node", HERE / "npm/build.js"], check=True)


def main(dist: Path) -> None:
    wheels = sorted(dist.glob("casewise-*.whl"))
    versions = {wheel.name.split("-")[1] for wheel in wheels}
    if len(versions) != 1:
        sys.exit(f"error: {dist} must hold the wheels of one version")
    build_library()
    with tempfile.TemporaryDirectory() as temporary:
        package = Path(shutil.copytree(HERE / "npm", Path(temporary, "package")))
        for name in ("README.md", "LICENSE"):
            shutil.copy(HERE.parent / name, package)
        for wheel in wheels:
            extract_binary(wheel, package / "binaries" / node_platform(wheel))
        manifest = package / "package.json"
        fields = json.loads(manifest.read_text()) | {"version": versions.pop()}
        manifest.write_text(json.dumps(fields, indent=2) + "\n")
        command = [NPM, "pack", "--silent"]
        subprocess.run([*command, "--pack-destination", dist], cwd=package, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
