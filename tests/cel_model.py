"""docs/cels.md in plain Python, run straight on a definition. It shares no code with the package."""

import math

TOLERANCE = 1e-6


def index_among(count, value, percentage):
    if percentage:
        return math.floor(max(0, min(count - 1, value * count)))
    return math.trunc(value) % count


class Model:
    def __init__(self, graph, drivers=None):
        self.graph = graph
        self.defs = graph.get("defs", {})
        self.ids = {id(node): name for name, node in self.defs.items()}
        self.temporary = set(graph.get("temporary", ()))
        self.period = 1 / graph["fps"] if "fps" in graph else 0
        self.limit = {False: 1, True: 64}.get(graph.get("catchUp", False), graph.get("catchUp"))
        self.heard = []
        self.reset(drivers)

    def reset(self, drivers=None):
        self.values = {**self.graph.get("drivers", {}), **(drivers or {})}
        self.cel, self.flip, self.duration = None, False, 0
        self.started, self.elapsed = False, 0
        self.counted_by, self.switches = {}, {}
        self.written, self.changed, self.path = set(), set(), []

    def get(self, name):
        return self.values.get(name, 0)

    def set(self, name, value):
        if value != self.get(name):
            self.changed.add(name)
        self.values[name] = value
        self.counted_by.pop(name, None)

    def resolve(self):
        timed = self.duration
        self._decide()
        if timed or self.duration:
            self.elapsed = 0

    def tick(self, dt):
        if not self.started or (self.graph.get("responsive") and self._would_go_elsewhere()):
            self._decide()
            self.started, self.elapsed = True, 0
            return True
        self.elapsed += dt
        for step in range(self.limit):
            held = self.duration or self.period
            if self.elapsed < held - TOLERANCE:
                return step > 0
            self._decide()
            self.elapsed = max(self.elapsed - held, 0) if held else 0
            hold = self.duration or self.period
            if not held or not hold:
                break
        if self.elapsed >= min(held, hold) - TOLERANCE:
            self.elapsed = 0
        return True

    def _would_go_elsewhere(self):
        news = self.changed - self.written
        for name, percentage, count, choice, committed in self.path:
            if committed:
                return False
            if name in news and index_among(count, self.get(name), percentage) != choice:
                return True
        return self.graph.get("mirrorDriver") in news

    def _decide(self):
        self.written, self.changed, self.path = set(), set(), []
        self.cel, self.flip, self.duration = None, False, 0
        self._met, self._assigned, self._mirrored = set(), set(), False
        self._switches_before, self.switches = self.switches, {}
        self._visit(self.graph["root"], (), None)
        self._mirror_once()
        for name in self.temporary - self.written:
            self.values[name] = 0
            self.counted_by.pop(name, None)
        if self.heard is not None:
            self.heard += sorted((name, self.values[name]) for name in self._assigned)

    def _mirror_once(self):
        if not self._mirrored and self.get(self.graph.get("mirrorDriver")):
            self.flip = not self.flip
        self._mirrored = True

    def _write(self, values, own=None):
        for name, value in values.items():
            self.values[name] = value
            self.written.add(name)
            self._assigned.add(name)
            if name != own:
                self.counted_by.pop(name, None)

    def _replace(self, name, swaps, playing):
        for level in reversed(range(len(swaps))):
            if name in swaps[level]:
                self._visit(swaps[level][name], swaps[:level], playing)
                return True
        return False

    def _visit(self, node, swaps, playing):
        if swaps and self._replace(self.ids.get(id(node)), swaps, playing):
            return
        if isinstance(node, dict | list):
            if id(node) in self._met:
                return
            self._met.add(id(node))
        if isinstance(node, str):
            node = {"type": "cel", "cel": node}
        elif isinstance(node, list):
            node = {"type": "switch", "nodes": node}
        self._write(node.get("setDrivers", {}))
        self.flip ^= node.get("mirror", False)
        kind = node.get("type")
        if "ref" in node:
            self._visit(self.defs[node["ref"]], swaps, playing)
        elif kind == "swap":
            self._visit(node["node"], (*swaps, node["with"]), playing)
        elif kind == "switch" and node["nodes"]:
            self._switch(node, swaps, playing)
        elif kind == "anim" and node["cels"]:
            self._show(node, node["cels"], swaps, playing)
        elif kind in ("cel", "override"):
            self._show(node, [node], swaps, playing)

    def _driver(self, node):
        driver = node.get("driver")
        driver = driver if isinstance(driver, dict) else {"name": driver}
        percentage = driver.get("percentage", node.get("percentage"))
        auto = not percentage and driver.get("auto", node.get("auto"))
        return driver.get("name") or (id(node) if auto else None), percentage, auto

    def _choose(self, node, count):
        name, percentage, auto = self._driver(node)
        if auto and name in self.temporary:
            another = self.counted_by.setdefault(name, id(node)) != id(node)
            if another and name not in self.written:
                self.values[name], self.counted_by[name] = 0, id(node)
        choice = index_among(count, self.get(name), percentage)
        if auto:
            self.values[name] = self.get(name) + 1
            self.written.add(name)
        self.path.append([name, percentage, count, choice, False])
        return choice

    def _switch(self, node, swaps, playing):
        wanted = self._choose(node, len(node["nodes"]))
        if "transitions" in node:
            branch, transition, position = self._switches_before.get(id(node), (wanted, None, 0))
            if wanted != branch and (transition is None or transition.get("interruptible", True)):
                matches = (
                    t
                    for t in node["transitions"]
                    if (t.get("from", branch), t.get("to", wanted)) == (branch, wanted)
                )
                branch, transition, position = wanted, next(matches, None), 0
            self.switches[id(node)] = (branch, None, 0)
            if transition is not None:
                self.path[-1][3:] = branch, not transition.get("interruptible", True)
                self._visit(transition["anim"], swaps, (id(node), branch, transition, position))
                return
        self._visit(node["nodes"][wanted], swaps, playing)

    def _show(self, node, cels, swaps, playing):
        if playing:
            switch, branch, transition, position = playing
            choice = min(position, len(cels) - 1)
            if choice + 1 < len(cels):
                self.switches[switch] = (branch, transition, choice + 1)
            self.path.append([*self._driver(node)[:2], len(cels), choice, False])
        else:
            choice = self._choose(node, len(cels))
        cel = cels[choice] if isinstance(cels[choice], dict) else {"cel": cels[choice]}
        self._mirror_once()
        if "drivers" in cel:
            self._write(cel["drivers"], own=self._driver(node)[0])
        self.duration = cel.get("duration") or node.get("duration") or self.duration
        if self.flip and "left" in cel:
            self.flip = False
            if self._replace(cel["left"], swaps, None):
                return
            if not any(cel["cel"] in swap for swap in swaps):
                self.cel = cel["left"]
                return
            self.flip = True
        if not self._replace(cel["cel"], swaps, None):
            self.cel = cel["cel"]
