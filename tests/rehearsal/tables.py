"""Write the TOML files that tests give to jetforge."""

import json


def toml(tables, path=()):
    """Nested dictionaries as dotted keys. JSON's strings and lists are TOML's too."""
    if isinstance(tables, dict):
        return "".join(toml(value, (*path, key)) for key, value in tables.items())
    return f"{'.'.join(map(json.dumps, path))} = {json.dumps(tables)}\n"
