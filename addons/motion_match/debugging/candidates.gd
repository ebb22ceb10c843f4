@tool
extends "rows.gd"
## The continuing pose, the best candidates and the best rejected poses, with cost by channel.

const CANDIDATES := 4
const REJECTED_ROW := CANDIDATES + 3
const LEGEND_ROW := REJECTED_ROW + CANDIDATES + 0.3

var _rows: Dictionary[int, Dictionary] = {}
var _longest := 1.0


func _get_tooltip(at: Vector2) -> String:
	var row := int(at.y / row_height())
	if row == REJECTED_ROW - 1 and report:
		var tally: Array = report.verdicts.map(
			func(each: Dictionary) -> String: return "%d poses: %s" % [each.poses, each.reason]
		)
		return "\n".join(tally)
	if row not in _rows:
		return ""
	var pose := _rows[row]
	var lines := [
		"%s at %.2f s" % [pose.clip, pose.time], report.reason if row == 1 else pose.reason
	]
	for channel: String in pose.channels:
		lines.append("    %s: %.2f" % [channel, pose.channels[channel]])
	lines.append("    bias: %.2f" % pose.bias)
	lines.append("Tags: " + (", ".join(pose.tags) if pose.tags else "none"))
	var source: String = pose.path_source
	lines.append(
		"Trajectory: " + (source if source == "declared" else "measured from the " + source)
	)
	return "\n".join(lines)


func _draw() -> void:
	_rows.clear()
	if report.is_empty():
		return
	_rows[1] = report.continuing
	var candidates: Array = report.candidates.slice(0, CANDIDATES - 1)
	candidates.append_array(report.candidates.slice(CANDIDATES - 1).slice(-1))
	for index in candidates.size():
		_rows[2 + index] = candidates[index]
	# One hopeless clip must not squash the bars of the close ones.
	var best: float = _channel_sum(candidates[0]) if candidates else 0.0
	var worst: float = _rows.values().map(_channel_sum).max()
	_longest = maxf(minf(worst, 4 * maxf(best, _channel_sum(report.continuing))), report.margin)
	for index: int in mini(report.rejected.size(), CANDIDATES):
		_rows[REJECTED_ROW + index] = report.rejected[index]

	var x := _columns()
	var faint := Palette.faint(self)
	write("Pose", 0, x[0], x[1], faint)
	write("Path", 0, x[1], x[2], faint)
	write("Cost", 0, x[2], x[4], faint)
	write("Verdict", 0, x[5], size.x, faint)
	write(_tally(), REJECTED_ROW - 1, x[0], size.x, faint)
	for row in _rows:
		_draw_pose(row, _rows[row], x)
	_draw_legend()


## Where the clip, the path, the bar and the cost begin, where the cost ends, and the verdict.
func _columns() -> PackedFloat32Array:
	var verdict := size.x - 5.2 * em()
	var cost := verdict - 2.9 * em()
	var bar := cost - maxf(5.5 * em(), (size.x - 30 * em()) * 0.7)
	var path := text_width("Path")
	for pose: Dictionary in _rows.values():
		path = maxf(path, text_width(pose.path_source))
	return [0.3 * em(), bar - path - 0.5 * em(), bar, cost, verdict - 0.5 * em(), verdict]


func _tally() -> String:
	var counts: Array[String] = []
	for each: Dictionary in report.verdicts:
		if each.verdict in ["tag", "state", "range", "excluded", "barred"]:
			counts.append("%d %s" % [each.poses, each.verdict])
	return "Rejected: " + ", ".join(counts) if counts else "Rejected"


func _channel_sum(pose: Dictionary) -> float:
	return pose.cost - minf(pose.bias, 0)


func _draw_pose(row: int, pose: Dictionary, x: PackedFloat32Array) -> void:
	var chosen: bool = pose.verdict == "chosen"
	var text := Palette.faint(self, 0.75 if row >= REJECTED_ROW else 1.0)
	var verdict_color := Palette.faint(self)
	if chosen:
		fill_row(row, Color(Palette.LOCK, 0.18))
		verdict_color = text
	elif row >= REJECTED_ROW:
		verdict_color = Palette.REFUSED
	elif pose.verdict != "costlier":
		verdict_color = Palette.MATCHED
	write(pose.clip, row, x[0], x[1] - 3 * em(), text)
	write("%.2f" % pose.time, row, x[1] - 4 * em(), x[1] - 0.6 * em(), Palette.faint(self), true)
	write(pose.path_source, row, x[1], x[2], Palette.faint(self))
	write(("%.1f" if absf(pose.cost) < 100 else "%.0f") % pose.cost, row, x[3], x[4], text, true)
	var verdict: String = pose.verdict.replace("_", " ")
	if row == 1:
		verdict = "plays on" if chosen else "previous"
	write(verdict, row, x[5], size.x, verdict_color)

	var bar := Rect2(x[2], (row + 0.22) * row_height(), x[3] - x[2], 0.56 * row_height())
	draw_rect(bar, Palette.faint(self, 0.07))
	var costs: Array = pose.channels.values() + [maxf(pose.bias, 0)]
	var unit := bar.size.x / maxf(maxf(_longest, _channel_sum(pose)), 1e-6)
	for index in costs.size():
		bar.size.x = costs[index] * unit
		draw_rect(bar, Palette.of_channel(index) if index < costs.size() - 1 else Palette.BIAS)
		bar.position.x += bar.size.x


func _draw_legend() -> void:
	var at := Vector2(0.3 * em(), LEGEND_ROW)
	var keys := []
	for channel: String in report.continuing.channels:
		keys.append([channel.replace("_", " "), Palette.of_channel(keys.size())])
	keys.append(["bias", Palette.BIAS])
	for index in keys.size():
		var label: String = keys[index][0]
		var width := text_width(label) + 1.6 * em()
		if at.x + width > size.x + 0.6 * em() and index > 0:
			at = Vector2(0.3 * em(), at.y + 1)
		var swatch := Rect2(at.x, (at.y + 0.5) * row_height() - 0.3 * em(), 0.6 * em(), 0.6 * em())
		draw_rect(swatch, keys[index][1])
		write(label, at.y, at.x + 0.9 * em(), at.x + width, Palette.faint(self))
		at.x += width
	set_deferred("custom_minimum_size", Vector2(28 * em(), (at.y + 1) * row_height()))
