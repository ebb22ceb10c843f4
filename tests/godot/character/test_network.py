"""Two Godots over ENet on loopback, through a relay that delays and drops packets."""

import heapq
import random
import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.godot.character.acting import Stage, Take

DELAY, JITTER, LOSS = 0.08, 0.03, 0.1
SHARED = """
func join(peer: ENetMultiplayerPeer) -> Actor:
    var actor := Actor.new("res://man.glb", "res://man.mmdb")
    actor.name = "Player"
    actor.matcher.name = "Matcher"
    var synchronizer := MultiplayerSynchronizer.new()
    synchronizer.name = "Synchronizer"
    synchronizer.replication_interval = 1.0 / 15
    synchronizer.replication_config = SceneReplicationConfig.new()
    synchronizer.replication_config.add_property("Matcher:sync_state")
    actor.add_child(synchronizer)
    get_multiplayer().multiplayer_peer = peer
    actors.hero = actor
    root.add_child(actor)
    return actor

## In real time, with fixed steps.
func pass_time(seconds: float) -> void:
    var start := Time.get_ticks_usec()
    for frame in roundi(seconds * 60):
        await process_frame
        OS.delay_usec(maxi(start + (frame + 1) * 16667 - Time.get_ticks_usec(), 0))
"""


def loopback():
    end = socket.socket(type=socket.SOCK_DGRAM)
    end.bind(("127.0.0.1", 0))
    return end


def relay(end, server, stop):
    chance, waiting, client = random.Random(3), [], None
    while not stop.is_set():
        if select.select([end], [], [], 0.002)[0]:
            data, sender = end.recvfrom(4096)
            client = client if sender == server else sender
            if chance.random() > LOSS:
                due = time.monotonic() + DELAY + JITTER * chance.random()
                heapq.heappush(waiting, (due, data, client if sender == server else server))
        while waiting and waiting[0][0] < time.monotonic():
            end.sendto(*heapq.heappop(waiting)[1:])


def test_another_players_character_walks_smoothly_and_acts(gym, godot, tmp_path):
    guest = Stage(godot, tmp_path / "guest")
    for name in ("man.glb", "man.mmdb"):
        guest.copy(gym.folder / name)
    with loopback() as spare:
        server = spare.getsockname()
    stop = threading.Event()
    hosting = f"""
        var peer := ENetMultiplayerPeer.new()
        peer.set_bind_ip("127.0.0.1")
        peer.create_server({server[1]})
        var actor := join(peer)
        while get_multiplayer().get_peers().is_empty():
            await pass_time(0.1)
        await pass_time(1.5)
        report("size", actor.matcher.sync_state.size())
        for stick in [Vector3(0, 0, 1.4), Vector3(0, 0, 1.4), Vector3(3, 0, 0), Vector3.ZERO]:
            actor.stick = stick
            await pass_time(1.5)
        actor.matcher.play_action("hit")
        await pass_time(2)
        actor.matcher.play_action("aim")
        while get_multiplayer().get_peers():
            await pass_time(0.1)
    """
    with loopback() as end, ThreadPoolExecutor() as pool:
        joining = f"""
            var peer := ENetMultiplayerPeer.new()
            peer.create_client("127.0.0.1", {end.getsockname()[1]})
            var actor := join(peer)
            while not actor.matcher.get_action("upper_body"):
                await pass_time(0.1)
            for i in 5:
                peer.get_peer(1).peer_disconnect()
                await pass_time(0.2)
                if peer.get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED:
                    break
        """
        pool.submit(relay, end, server, stop)
        try:
            host = pool.submit(gym.play, hosting, members=SHARED, timeout=40)
            joined = pool.submit(guest.play, joining, members=SHARED, timeout=40)
            made, seen = host.result(), Take(joined.result()["hero"])
        finally:
            stop.set()
    assert made["size"] <= 32
    assert seen.positions[-1] == pytest.approx(Take(made["hero"]).positions[-1], abs=0.1)
    assert {"Walk", "HitFront"} <= set(seen.clips)
    walking = (seen.positions[:, 2] > 1.5) & (seen.positions[:, 2] < 3.3)
    start, end = np.flatnonzero(walking)[[0, -1]] / 60
    assert seen.slide(start, end) < 0.15
    assert np.abs(np.diff(seen.positions, 2, axis=0)).max() * 3600 < 40
