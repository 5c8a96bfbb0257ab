"""Small wheels that any Python installs, in folders like those that a build delivers."""

import base64
import hashlib
import json
import zipfile


def write_wheel(folder, project, version, text="", requires=()):
    name = f"{project.replace('-', '_')}-{version}"
    metadata = (
        f"Metadata-Version: 2.1\nName: {project}\nVersion: {version}\nRequires-Python: >=3.6\n"
    )
    files = {
        f"{project.replace('-', '_')}.py": f"TEXT = {text!r}\n",
        f"{name}.dist-info/METADATA": metadata + "".join(f"Requires-Dist: {x}\n" for x in requires),
        f"{name}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = f"{name}.dist-info/RECORD,,\n"
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content.encode()).digest()).rstrip(b"=")
        record += f"{path},sha256={digest.decode()},{len(content.encode())}\n"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-py3-none-any.whl", "w") as wheel:
        for path, content in (files | {f"{name}.dist-info/RECORD": record}).items():
            wheel.writestr(zipfile.ZipInfo(path), content)
    return folder / f"{name}-py3-none-any.whl"


def write_delivery(folder, tag, text, version="2.8.0+jp5.1.sm72"):
    """Its h5py has no local version, so that any index may have one of the same name."""
    wheels = [
        write_wheel(folder, "tensorflow", version, text, requires=["h5py", "helper"]),
        write_wheel(folder, "h5py", "3.1.0", text),
    ]
    listed = [
        {"file": x.name, "sha256": hashlib.sha256(x.read_bytes()).hexdigest()} for x in wheels
    ]
    manifest = {"format": 1, "recipe": "sha256:0", "plan": {"tag": tag}, "wheels": listed}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "constraints.txt").write_text("helper<2\n")
    return folder


def write_generic_index(folder):
    """Like PyPI, with a newer TensorFlow and its own h5py."""
    releases = {"tensorflow": ["2.8.0", "2.20.0"], "h5py": ["3.1.0"], "helper": ["1.0", "2.0"]}
    for project, versions in releases.items():
        names = [write_wheel(folder / project, project, x, f"generic {x}").name for x in versions]
        (folder / project / "index.html").write_text(
            "".join(f'<a href="{x}">{x}</a>' for x in names)
        )
