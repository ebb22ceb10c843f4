"""Graphs of switches and lists of cels in plain Python, run straight on a definition.

It shares no code with the package.
"""

import math
from types import SimpleNamespace

TOLERANCE = 1e-6


def index_among(count, value, percentage):
    if percentage:
        return math.floor(max(0, min(count - 1, value * count)))
    return math.trunc(value) % count


class NotATurn(Exception):
    pass


class Model:
    def __init__(self, graph, drivers=None):
        self.graph = graph
        self.defs = graph.get("defs", {})
        self.ids = {id(node): name for name, node in self.defs.items()}
        self.temporary = set(graph.get("temporary", ()))
        self.period = 1 / graph["fps"] if "fps" in graph else 0
        self.limit = {False: 1, True: 64}.get(graph.get("catchUp", False), graph.get("catchUp"))
        self.heard, self._reached, self.transitions = [], {}, {}
        self.reset(drivers)

    def reset(self, drivers=None):
        self.values = {**self.graph.get("drivers", {}), **(drivers or {})}
        self.cel, self.flip, self.duration = None, False, 0
        self.started, self.elapsed = False, 0
        self.counted_by, self.switches = {}, {}
        self.written, self.changed, self.path = set(), set(), []
        self.nodes, self.shown, self._again = [], None, None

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
        early = not self.started or bool(self.graph.get("responsive") and self._would_go_elsewhere())
        if early and not (self.started and (self.duration or self.period) and self._redraw()):
            self._decide()
            self.started, self.elapsed = True, 0
            return True
        self.elapsed += dt
        if early and self.elapsed >= (self.duration or self.period) - TOLERANCE:
            self._assigned = set()
        elif early:
            self._announce()
        for step in range(self.limit):
            held = self.duration or self.period
            if self.elapsed < held - TOLERANCE:
                return step > 0 or early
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
        for name, percentage, count, choice, committed, _ in self.path:
            if committed:
                return False
            if name in news and index_among(count, self.get(name), percentage) != choice:
                return True
        return self.graph.get("mirrorDriver") in news

    def _redraw(self):
        """The last decision again, with the game's news. Whether it came to the same moment."""
        news, nodes, kept = self.changed - self.written, self.nodes, dict(vars(self))
        read = {step[0]: step[5] for step in reversed(self.path) if step[5] is not None}
        read = {name: value for name, value in read.items() if name not in news - self.temporary}
        again = self._again = SimpleNamespace(read=read, news=news, same=False, writes=[], shown=self.shown)
        again.transitions = self.transitions
        try:
            if self.shown:
                self._walk()
        except NotATurn:
            again.same = False
        if not again.same:
            vars(self).update(kept)
            return False
        self._again = None
        for depth, values in again.writes:
            if self.nodes[: depth + 1] != nodes[: depth + 1]:
                self._write(values)
        self.changed &= self.written
        return True

    def _read(self, name):
        if not self._again:
            return self.get(name)
        if name in self._again.news & self.temporary and self._again.read.get(name) != self.get(name):
            raise NotATurn
        return self._again.read.get(name, self.get(name))

    def _walk(self):
        self.path, self.nodes, self.shown, self.transitions = [], [], None, {}
        self.cel, self.flip, self.duration = None, False, 0
        self._met, self._assigned, self._mirrored = set(), set(), False
        self._switches_before, self.switches = self.switches, {}
        self._visit(self.graph["root"], (), None, "root")

    def _decide(self):
        self.written, self.changed = set(), set()
        self._walk()
        self._mirror_once()
        for name in self.temporary - self.written:
            self.values[name] = 0
            self.counted_by.pop(name, None)
        self._announce()

    def _announce(self):
        if self.heard is not None:
            self.heard += sorted((name, self.values[name]) for name in self._assigned)

    def _mirror_once(self):
        if not self._mirrored and self._read(self.graph.get("mirrorDriver")):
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
                self._visit(swaps[level][name], swaps[:level], playing, (id(swaps[level]), name))
                return True
        return False

    def _visit(self, node, swaps, playing, slot=None):
        if swaps and self._replace(self.ids.get(id(node)), swaps, playing):
            return
        self.nodes.append(id(node) if isinstance(node, dict | list) else slot or self.nodes[-1:])
        if isinstance(node, dict | list):
            if id(node) in self._met:
                return
            self._met.add(id(node))
        if isinstance(node, str):
            node = {"type": "cel", "cel": node}
        elif isinstance(node, list):
            node = {"type": "switch", "nodes": node}
        if self._again:
            self._again.read |= node.get("setDrivers", {})
            self._again.writes.append((len(self.nodes) - 1, node.get("setDrivers", {})))
        else:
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
        if auto and self._again:
            restarts = name in self.temporary and self.counted_by.get(name, id(node)) != id(node)
            if restarts or name in self.changed or name not in self.written or name not in self._again.read:
                raise NotATurn
            self._again.same |= "cels" in node
        elif auto and name in self.temporary:
            another = self.counted_by.setdefault(name, id(node)) != id(node)
            if another and name not in self.written:
                self.values[name], self.counted_by[name] = 0, id(node)
        value = self._read(name)
        if auto and self._again:
            self._again.read[name] = value + 1
        elif auto:
            self.values[name] = value + 1
            self.written.add(name)
        self.path.append([name, percentage, count, index_among(count, value, percentage), False, value])
        return self.path[-1][3]

    def _switch(self, node, swaps, playing):
        wanted = self._choose(node, len(node["nodes"]))
        if "transitions" in node:
            branch, transition, position = self._switches_before.get(id(node), (wanted, None, 0))
            if self._again:
                transition, position = self._again.transitions.get(id(node), (None, 0))
            if wanted != branch and (transition is None or transition.get("interruptible", True)):
                matches = (
                    t
                    for t in node["transitions"]
                    if (t.get("from", branch), t.get("to", wanted)) == (branch, wanted)
                )
                branch, transition, position = wanted, next(matches, None), 0
                if self._again and (transition or id(node) in self._again.transitions):
                    raise NotATurn
            self.switches[id(node)] = (branch, None, 0)
            if transition is not None:
                self.path[-1][3:5] = branch, not transition.get("interruptible", True)
                self.transitions[id(node)] = transition, position
                if self._again:
                    self.switches[id(node)] = self._switches_before[id(node)]
                self._visit(
                    transition["anim"], swaps, (id(node), branch, transition, position), id(transition)
                )
                return
        self._visit(node["nodes"][wanted], swaps, playing, (self.nodes[-1], wanted))

    def _show(self, node, cels, swaps, playing):
        if playing:
            switch, branch, transition, position = playing
            choice = min(position, len(cels) - 1)
            if self._again:
                choice = max(min(self._reached.get(switch, 0), len(cels) - 1), 0)
            else:
                self._reached[switch] = choice
            if choice + 1 < len(cels) and not self._again:
                self.switches[switch] = (branch, transition, choice + 1)
            self.path.append([*self._driver(node)[:2], len(cels), choice, False, None])
        else:
            choice = self._choose(node, len(cels))
        cel = cels[choice] if isinstance(cels[choice], dict) else {"cel": cels[choice]}
        shown = (self.nodes[-1], choice), cel.get("drivers")
        if not self.shown or (not playing and self._driver(node)[2]):
            self.shown = shown
        if self._again and shown[0] == self._again.shown[0]:
            self._again.same = True
        elif self._again and shown[1] not in (None, self._again.shown[1]):
            raise NotATurn
        self._mirror_once()
        if "drivers" in cel and not self._again:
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
