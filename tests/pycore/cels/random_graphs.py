"""Random graphs that use every feature, with few enough names that the features meet."""

DRIVERS = ["a", "b", "c", "t", "u"]
CELS = [f"cel{n}" for n in range(8)]
IDS = ["one", "two", "three"]
VALUES = [0, 0, 1, 1, 2, 3, -1, -2.5, 0.25, 0.5, 0.999, 1.5, 7, 2**31, -(2**31) - 1, 1e18, 1e308]


def random_graph(random, plays=False):
    """With `plays` it also has directions, and anims that end, which tests/cel_model.py lacks."""
    made = []

    def maybe(chance, **fields):
        return {key: make() for key, make in fields.items() if random.random() < chance}

    def several(make, most):
        return [make() for _ in range(0 if random.random() < 0.03 else random.randint(1, most))]

    def writes():
        return {name: random.choice(VALUES) for name in random.sample(DRIVERS, random.randint(1, 2))}

    def driver():
        flags = maybe(0.2, percentage=lambda: True) | maybe(0.4, auto=lambda: random.random() < 0.9)
        name = random.choice(DRIVERS)
        forms = [{"driver": name} | flags, {"driver": {"name": name} | flags}] * 3 + [
            flags,
            {"driver": flags},
        ]
        return random.choice(forms)

    def cel_fields():
        return {"cel": random.choice(CELS)} | maybe(
            0.3, left=lambda: random.choice(CELS), drivers=writes, duration=duration
        )

    def duration():
        return random.choice([0.02, 0.1, 0.25])

    def anim():
        cels = several(lambda: cel_fields() if random.random() < 0.4 else random.choice(CELS), 4)
        if plays and random.random() < 0.6:
            play = {"type": "anim", "cels": cels, "play": random.choice(["loop", "once", "once", "hold"])}
            return play | maybe(0.2, driver=lambda: random.choice(DRIVERS), interruptible=lambda: True)
        return {"type": "anim", "cels": cels} | driver() | maybe(0.1, duration=duration)

    def transition(count, depth):
        ends = maybe(0.5, **dict.fromkeys(("from", "to"), lambda: random.randrange(count)))
        shown = anim() if random.random() < 0.8 else node(depth + 1)
        return ends | {"anim": {"type": "switch", "nodes": shown} if isinstance(shown, list) else shown}

    def node(depth, kinds=None):
        kinds = kinds or ["anim"] * 4 + ["string", "cel", "override", "termination", "ref", "ref", "again"]
        kind = random.choice(kinds + (["switch"] * 8 + ["swap", "swap", "list"]) * (depth < 3))
        if kind == "string":
            return random.choice(CELS)
        if kind == "list":
            return several(lambda: node(depth + 1), 2)
        if kind == "again" and made:
            return random.choice(made)  # perhaps a node that is still being made, and so a cycle
        result = maybe(0.15, mirror=lambda: True, setDrivers=writes)
        made.append(result)
        if kind == "switch" and plays and random.random() < 0.35:
            sides = random.sample(["up", "down", "left", "right", "up_left"], random.randint(1, 3))
            result |= {
                "driver": random.choice(DRIVERS),
                "directions": {side: node(depth + 1) for side in sides},
            }
        elif kind == "switch":
            result |= {"type": kind, "nodes": several(lambda: node(depth + 1), 3)} | driver()
            if result["nodes"] and random.random() < 0.4:
                result["transitions"] = [
                    transition(len(result["nodes"]), depth)
                    | maybe(0.7, interruptible=lambda: random.random() < 0.3)
                    for _ in range(random.randint(1, 2))
                ]
        elif kind == "swap":
            names = random.sample(CELS + IDS * 2, 3)
            result |= {"type": kind, "node": node(depth + 1), "with": {name: node(3) for name in names}}
        elif kind == "ref":
            result["ref"] = random.choice(IDS)
        elif kind in ("cel", "override"):
            result |= {"type": kind} | cel_fields()
        else:
            result |= {"type": kind} if kind == "termination" else anim()
        return result

    defs = {name: node(3 - random.randrange(2), ["anim"] * 8 + ["ref"]) for name in IDS}
    defs = {name: value if isinstance(value, dict) else anim() for name, value in defs.items()}
    return {"defs": defs, "root": node(0, ["switch"])} | maybe(
        0.5,
        drivers=writes,
        fps=lambda: random.choice([8, 12, 60]),
        temporary=lambda: ["t", "u"],
        mirrorDriver=lambda: random.choice(DRIVERS),
        catchUp=lambda: random.choice([True, 3]),
        responsive=lambda: True,
    )


def random_calls(random, count):
    """(method, arguments) pairs for a state or the model."""
    calls = []
    for name in random.choices(
        ["set", "tick", "resolve", "reset"], [random.choice([3, 12]), 14, 6, 0.3], k=count
    ):
        if name == "set":
            calls.append((name, (random.choice([*DRIVERS, "unknown"]), random.choice(VALUES))))
        elif name == "tick":
            calls.append((name, (random.choice([0, 1 / 60, 1 / 60, 0.05, 0.1, 0.13, 0.7]),)))
        else:
            calls.append((name, ({"a": 1},) if name == "reset" else ()))
    return calls
