"""The part of MotionMatcherNode that plays actions, and saves and restores its state."""

from addons.motion_match.bridge import Node, StringName, Vector3, signal
from addons.motion_match.native._addon import lib
from addons.motion_match.nodes.character.binding import Binding
from addons.motion_match.nodes.character.route import Route
from motion_match.base import geometry
from motion_match.runtime.animator import Animator


class Acting(Node):
    event = signal(name=StringName)
    """An instant in a clip has been passed: a hit, a sound, `footstep_left` or `footstep_right`."""
    span_began = signal(name=StringName)
    """A named span of a clip has begun, such as a weapon's trail."""
    span_ended = signal(name=StringName)
    """A span has ended, or what was playing it has been cut."""
    action_started = signal(action=StringName)
    """An action, or the next move of its combo, has started."""
    action_ended = signal(action=StringName, was_cut=bool)
    """An action has played to its end, or has been cut."""

    _binding: Binding | None = None
    _route: Route
    _refusal = ""

    def play_action(self, action: StringName, direction: Vector3 = Vector3()) -> bool:  # noqa: B008
        """Starts the clip of an action that best fits the pose and the direction, or queues it in a combo.

        The direction is the way to go or to face, or for a reaction the side that the hit came from.
        If the answer is false, `get_refusal` says why.
        """
        self._refusal = "the matcher is not playing"
        if not (animator := self._animator()) or not self.get_active():
            return False
        self._refusal = "there is no such action"
        result = animator.play_action(action, direction)
        self._refusal = result.reason
        self._deliver()
        return bool(result)

    def get_refusal(self) -> str:
        """Why the last `play_action` was refused, or "" if it was not."""
        return self._refusal

    def release_action(self, action: StringName) -> None:
        """Lets a held action, such as a block, go on to its end."""
        if animator := self._animator():
            animator.release_action(action)

    def cancel_action(self, action: StringName = StringName()) -> None:  # noqa: B008
        """Cuts an action whatever the rules say. With no name, it cuts all of them."""
        if animator := self._animator():
            animator.cancel_action(action or None)
            self._deliver()

    def get_action(self, layer: StringName = StringName()) -> StringName:  # noqa: B008
        """The action that plays on a layer, or with none on the whole body; "" if there is none."""
        animator = self._animator()
        return StringName(animator.actions.get(layer, "") if animator else "")

    def force_clip(self, clip: str, time: float = 0.0) -> None:
        """Plays a clip from a time, whatever the rules say: as its action, if it has one."""
        if (animator := self._animator()) and self.get_active():
            animator.force(clip, time)
            self._deliver()

    def set_warp_target(self, position: Vector3, facing: Vector3 = Vector3()) -> None:  # noqa: B008
        """Where the playing action's warp window should end, in the world. Repeat it if the target moves."""
        if animator := self._animator():
            animator.set_warp_target(geometry.scaled(position, 1 / self.native.body.scale), facing)

    def save_state(self) -> bytes:
        """Everything that decides what the character does next, apart from where its body is."""
        animator = self._animator()
        self.native.never_waits = True
        self._route.prepare_to_save()
        return animator.save() if animator else b""

    def restore_state(self, state: bytes) -> bool:
        """Goes back to a saved state, for rollback. Put the body back too. No signal is emitted.

        Logs why, and returns false, if it cannot.
        """
        if not ((animator := self._animator()) and self._binding):
            return False
        self.native.never_waits = True
        lib.matcher_collect(self.native, 0)
        animator.restore(state)
        self._binding.adopt_restored_state()
        return True

    def _animator(self) -> Animator | None:
        lib.matcher_ready(self.native_instance)
        return self._binding.animator if self._binding else None

    def _deliver(self) -> None:
        lib.matcher_deliver(self.native_instance)
