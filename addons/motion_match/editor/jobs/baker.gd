@tool
extends Node
## Keeps the databases of the open scene, and the dock's, up to date, one job at a time.

signal progressed(database: String, stage: String, done: int, total: int)
signal finished(database: String)

const Python := preload("python.gd")
const Job := preload("job.gd")
const Character := preload("../set_up/character.gd")
const Snapshot := preload("../set_up/snapshot.gd")
const AUTOMATIC := "motion_match/bake_when_sources_change"


## What the last job found out about one database.
class Status:
	## Empty if it was baked from bare files, or its sources were not found.
	var profile := ""
	## Why it is out of date.
	var stale := ""
	## Why the last bake failed.
	var problem := ""
	var cancelled := false
	var stamps := {}


## The database that the dock shows, which no scene need use.
var pinned := ""
var _statuses: Dictionary[String, Status] = {}
var _waiting: Dictionary[String, Dictionary] = {}
var _job: Job
var _current := ""
var _scene_changed := true
var _files := Python.files()


func _ready() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(AUTOMATIC):
		settings.set_setting(AUTOMATIC, true)
	settings.set_initial_value(AUTOMATIC, true, false)
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(look_for_changes)
	add_child(timer)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(note_scene.unbind(1))


func status_of(database: String) -> Status:
	return _statuses.get(database)


func is_busy(database := "") -> bool:
	return _current == database or _waiting.has(database) if database else not _current.is_empty()


## What the dock shows of the last good bake; empty if there is none.
func report_of(database: String) -> Dictionary:
	var path := Job.scratch(database, ".json")
	var json := JSON.new()
	var readable := FileAccess.file_exists(path)
	readable = readable and json.parse(FileAccess.get_file_as_string(path)) == OK
	return json.data if readable else {}


## Bakes now, whether or not anything has changed.
func bake(database: String, profile := "") -> void:
	_ask(database, {"when": "always", "profile": _global(profile)})


## Finds out whether it is stale, and bakes it if so, unless the user has turned that off.
func check(database: String, profile := "") -> void:
	_ask(database, {"profile": _global(profile)} if profile else {})


func cancel() -> void:
	if _job:
		_job.cancel()


## Bakes what has changed, and holds the editor until that is done.
func finish() -> void:
	look_for_changes()
	while _job:
		_job.wait()
		look_for_changes()


## The scene's skeletons and animations are compared with their snapshots at the next look.
func note_scene() -> void:
	_scene_changed = true


func look_for_changes() -> void:
	if EditorInterface.get_resource_filesystem().is_scanning():
		return
	var databases: Array[String] = []
	databases.assign([pinned] if pinned else [])
	for user in Character.database_users():
		databases.append_array(Character.databases_of(user))
		if _scene_changed:
			_compare_snapshot(user)
	_scene_changed = false
	for database in databases:
		if not is_busy(database) and _has_changed(database):
			check(database)
		elif _statuses.has(database):
			_mark(database, _statuses[database])


func _has_changed(database: String) -> bool:
	if not _statuses.has(database):
		return true
	var stamps := _statuses[database].stamps
	return stamps.keys().any(func(path: String) -> bool: return _files.stamp(path) != stamps[path])


func _compare_snapshot(matcher: Node) -> void:
	var character := Character.of_matcher(matcher)
	if not character or not matcher.database:
		return
	var database: String = matcher.database.resource_path
	var snapshot := Snapshot.if_changed(character, database.get_base_dir())
	if snapshot:
		var dump := Job.scratch(database + snapshot.fingerprint, ".dump")
		snapshot.save(dump, Snapshot.record_in(database.get_base_dir()).get("name", ""))
		_ask(database, {"dump": dump})


func _ask(database: String, request: Dictionary) -> void:
	_waiting[database] = _waiting.get(database, {}).merged(request, true)
	_start_next()


func _start_next() -> void:
	if _job or _waiting.is_empty():
		return
	_current = _waiting.keys()[0]
	var automatic: bool = EditorInterface.get_editor_settings().get_setting(AUTOMATIC)
	var request := {
		"job": "bake",
		"database": _global(_current),
		"profile": _global(_statuses[_current].profile) if _statuses.has(_current) else "",
		"draft": Job.scratch(_current, ".mmdb"),
		"report": Job.scratch(_current, ".draft.json"),
		"when": "stale" if automatic else "never",
	}
	var report := Job.scratch(_current, ".json")
	if FileAccess.file_exists(report):
		DirAccess.copy_absolute(report, request.report)
	_job = Job.new(request.merged(_waiting[_current], true))
	_waiting.erase(_current)
	_job.progressed.connect(_on_progressed)
	_job.ended.connect(_on_ended)
	add_child(_job)
	_on_progressed("Starting", 0, 1)


func _on_progressed(stage: String, done: int, total: int) -> void:
	progressed.emit(_current, stage, done, total)


func _on_ended(outcome: Dictionary) -> void:
	var database := _current
	var status: Status = _statuses.get_or_add(database, Status.new())
	var earlier_problem := status.problem
	status.cancelled = outcome.has("cancelled")
	status.problem = outcome.get("error", "")
	if outcome.has("result"):
		_take(database, status, outcome.result)
	else:
		_give_up(status)
	status.stamps[_job.request.database] = _files.stamp(_job.request.database)
	if _job.request.has("dump"):
		DirAccess.remove_absolute(_job.request.dump)
	_job = null
	_current = ""
	status.problem = status.problem.replace(_global("res://"), "res://")
	if status.problem and status.problem != earlier_problem:
		var text := "%s was not baked. The Motion Match dock says why." % database.get_file()
		var toaster := EditorInterface.get_editor_toaster()
		toaster.push_toast(text, EditorToaster.SEVERITY_WARNING, status.problem)
	_mark(database, status)
	finished.emit(database)
	_start_next()


func _take(database: String, status: Status, result: Dictionary) -> void:
	status.profile = ProjectSettings.localize_path(result.profile) if result.profile else ""
	status.stale = result.stale
	status.problem = result.problem
	status.stamps = result.files
	if result.baked:
		status.problem = _files.move(_job.request.draft, _job.request.database)
		_reload(database)
	if not status.problem and FileAccess.file_exists(_job.request.report):
		_files.move(_job.request.report, Job.scratch(database, ".json"))


## Nothing is tried again until a source changes once more.
func _give_up(status: Status) -> void:
	for path: String in status.stamps:
		var stamp: String = _files.stamp(path)
		if stamp != status.stamps[path]:
			status.stale = path.get_file() + " has changed"
		status.stamps[path] = stamp


func _reload(database: String) -> void:
	if database.begins_with("res://"):
		EditorInterface.get_resource_filesystem().update_file(database)
	if ResourceLoader.has_cached(database):
		ResourceLoader.get_cached_ref(database).set_file(database)


func _mark(database: String, status: Status) -> void:
	if ResourceLoader.has_cached(database):
		var advice := status.problem if status.problem else "Press Bake in the Motion Match dock."
		var text := "%s is stale: %s. %s" % [database.get_file(), status.stale, advice]
		_files.mark_stale(ResourceLoader.get_cached_ref(database), text if status.stale else "")


func _global(path: String) -> String:
	return ProjectSettings.globalize_path(path) if path else ""
