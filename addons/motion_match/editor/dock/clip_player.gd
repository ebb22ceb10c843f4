@tool
extends Node
## Finds the poses for the preview. A clip that the database lacks, or has only a part of, is baked
## whole and alone in the background.

signal facts_arrived

const Job := preload("../jobs/job.gd")
const Json := preload("../widgets/json.gd")
const Character := preload("../set_up/character.gd")
const Profile := preload("profile.gd")
const ClipSet := preload("clip_set.gd")
const ClipPreview := preload("clip_preview.gd")
## The fields that change what a clip looks like.
const SHAPING := [
	"clip", "file", "path", "motion_file", "velocity", "turn_degrees_per_second", "heading_degrees"
]

var preview := ClipPreview.new()
## Of the clip that is shown; empty while there is none.
var facts := {}
var problem := ""
var _profile: Profile
var _job: Job
var _wanted := ""
var _shown := ""


func is_busy() -> bool:
	return _job != null


func show_row(profile: Profile, row: ClipSet.Row) -> void:
	_profile = profile
	var whole: bool = row and row.facts and row.facts.end > row.duration() - 0.05
	whole = whole and row.facts.start < 0.05
	var entry := {}
	for key: String in SHAPING if row and not whole else []:
		Json.put(entry, [key], row.entry.get(key))
	var exists := FileAccess.file_exists(profile.database)
	var version: String = profile.report.get("version", "") if exists else ""
	var wanted := JSON.stringify([profile.database, version, entry, row.id() if whole else ""])
	if wanted == _wanted:
		return
	_wanted = wanted
	problem = ""
	if _job:
		_job.cancel()
	facts = row.facts if row and exists else {}
	_show(profile.database if facts else "", version)
	if entry:
		_bake_alone(entry)


func show_time(time: float) -> void:
	if facts:
		preview.show_pose(facts.name, (time - facts.start) / facts.speed)
	else:
		preview.show_pose("", 0)


func _bake_alone(entry: Dictionary) -> void:
	var request := {"job": "preview", "entry": entry, "draft": Job.scratch("preview", ".mmdb")}
	request.profile = ProjectSettings.globalize_path(_profile.document.path)
	request.database = ProjectSettings.globalize_path(_profile.database)
	_job = Job.new(request)
	_job.ended.connect(_on_baked)
	add_child(_job)


func _on_baked(outcome: Dictionary) -> void:
	var draft: String = _job.request.draft
	_job = null
	problem = outcome.get("error", "")
	if outcome.has("result"):
		facts = outcome.result
		_show(draft, _wanted)
	if not outcome.has("cancelled"):
		facts_arrived.emit()


func _show(path: String, version: String) -> void:
	if path.is_empty() or path + version == _shown:
		return
	_shown = path + version
	var database: Resource = ResourceLoader.get_cached_ref(path)
	if not database:
		database = ClassDB.instantiate("MotionDatabase")
		database.file = path
	# Another bake may lack a clip that the report knows.
	if database.get_problem() or facts.name not in database.get_clip_names():
		facts = {}
		_shown = ""
		return
	var model := _model_from_file() if not _skeleton_in_scene() else null
	var skeletons: Array = model.find_children("*", "Skeleton3D", true, false) if model else []
	preview.show_database(database, skeletons[0] if skeletons else _skeleton_in_scene())
	if model:
		model.free()


func _skeleton_in_scene() -> Skeleton3D:
	for user in Character.database_users():
		if _profile.database in Character.databases_of(user):
			var character := Character.of_matcher(user)
			if character:
				return character.skeleton
	return null


func _model_from_file() -> Node:
	var path := ProjectSettings.localize_path(_profile.report.get("model", ""))
	var imported := path.begins_with("res://") and ResourceLoader.exists(path, "PackedScene")
	var scene := load(path) as PackedScene if imported else null
	return scene.instantiate() if scene else null
