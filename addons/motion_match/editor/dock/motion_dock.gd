@tool
extends EditorDock
## Edits a profile with its animation set and schema, and bakes it.

const Baker := preload("../jobs/baker.gd")
const Look := preload("../widgets/look.gd")
const Notice := preload("../widgets/notice.gd")
const Documents := preload("../widgets/documents.gd")
const Profile := preload("profile.gd")
const ClipsPanel := preload("clips_panel.gd")
const SchemaPanel := preload("schema_panel.gd")
const CoveragePanel := preload("coverage_panel.gd")
const GaitPanel := preload("gait_panel.gd")
const DoubtsPanel := preload("doubts_panel.gd")
const AnimationFiles := preload("../widgets/animation_files.gd")
const ClipSet := preload("clip_set.gd")
const ReportPanel := preload("report_panel.gd")
const NOTHING_OPEN := """Select a character and press Set Up Motion Matching, above the 3D view.
Or select a MotionMatcherNode, or open a profile."""

var documents := Documents.new()
var profile: Profile
var tabs := TabBar.new()
var clips := ClipsPanel.new()
var schema := SchemaPanel.new()
var coverage := CoveragePanel.new()
var gait := GaitPanel.new()
var report := ReportPanel.new()
var doubts := DoubtsPanel.new()
var animation_files := AnimationFiles.new()
var notice := Notice.new()
var _baker: Baker
var _database := ""
var _panels: Array[Control] = [clips, schema, coverage, gait, report]
var _title := Look.label()
var _empty := Look.label(NOTHING_OPEN)
var _progress := ProgressBar.new()
var _cancel := Look.button("", "Close", "Cancel the Bake", func() -> void: _baker.cancel())
var _save := Look.button("Save", "Save", "Save the edited files.", save)
var _bake := Look.button("Bake", "Bake", "Save, and bake the database.", bake)
var _more := Look.button("", "Add", "Add Animation Files", animation_files.popup_file_dialog)
var _chooser: EditorFileDialog


func _init(baker: Baker = null) -> void:
	_baker = baker
	title = "Motion Match"
	layout_key = "motion_match"
	dock_icon = Look.icon("MotionMatcherNode")
	default_slot = DOCK_SLOT_BOTTOM
	available_layouts = DOCK_LAYOUT_HORIZONTAL | DOCK_LAYOUT_FLOATING
	custom_minimum_size.y = Look.px(300)
	tabs.clip_tabs = false
	_title.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_empty.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_empty.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	_progress.custom_minimum_size.x = Look.px(110)
	_progress.size_flags_vertical = SIZE_SHRINK_CENTER
	_progress.editor_preview_indeterminate = true
	var open := Look.button("", "Load", "Open a Profile", _choose_file)
	var bar: Array[Control] = [
		tabs, _title, _progress, _cancel, VSeparator.new(), _more, open, _save, _bake
	]
	var column := Look.filled(VBoxContainer.new(), [Look.filled(HBoxContainer.new(), bar), notice])
	column.add_child(Look.expanding(doubts, 1.5))
	for panel in _panels:
		tabs.add_tab(panel.name)
		column.add_child(Look.expanding(panel))
	column.add_child(Look.expanding(_empty))
	add_child(column)
	add_child(documents)
	tabs.tab_changed.connect(refresh.unbind(1))
	visibility_changed.connect(refresh)
	documents.changed.connect(refresh)
	documents.saved.connect(_on_saved.unbind(1))
	report.clip_wanted.connect(_go_to)
	doubts.settled.connect(bake)
	add_child(animation_files)
	animation_files.files_selected.connect(_add_files)
	if baker:
		baker.progressed.connect(_on_progressed)
		baker.finished.connect(_on_finished)


func show_database(path: String) -> void:
	if path != _database:
		_database = path
		_baker.pinned = path
		profile = null
		if not _baker.status_of(path) and not _baker.is_busy(path):
			_baker.check(path)
		_on_finished(path)


## Its database is the one beside it.
func show_profile(path: String) -> void:
	_database = path.get_basename() + ".mmdb"
	_baker.pinned = _database
	profile = Profile.new(documents, path, _database)
	profile.report = _baker.report_of(_database)
	_baker.check(_database, path)
	refresh()


func save() -> void:
	documents.save()


func bake() -> void:
	if documents.save():
		_baker.bake(_database, profile.document.path if profile else "")


func refresh() -> void:
	if not _baker or not is_visible_in_tree():
		return
	var problem := profile.problem() if profile else ""
	var shown := _panels[tabs.current_tab] if profile and not problem else null
	for panel in _panels:
		panel.visible = panel == shown
	if shown:
		shown.show_profile(profile)
	doubts.hide()
	if shown == report:
		doubts.show_profile(profile)
	_more.disabled = not shown
	_empty.visible = not shown
	_empty.text = "" if problem else _why_empty()
	_show_status(problem)


func _why_empty() -> String:
	if _database.is_empty():
		return NOTHING_OPEN
	if _baker.is_busy(_database):
		return "Looking for the profile..."
	return (
		"No profile was found for %s.\n" % _database.get_file()
		+ "Keep it beside the database under the same name, or draft one with `motion-match init`."
	)


func _show_status(problem: String) -> void:
	var status := _baker.status_of(_database)
	var edited := not documents.unsaved().is_empty()
	var findings: Array = profile.report.get("findings", []) if profile else []
	var count: int = findings.size() + (profile.report.get("doubts", []).size() if profile else 0)
	tabs.set_tab_title(_panels.find(report), "Report (%d)" % count if count else "Report")
	_save.disabled = not edited
	_bake.disabled = not profile and not (status and status.stamps.size() > 1)
	_progress.visible = _baker.is_busy()
	_cancel.visible = _baker.is_busy()
	_title.text = (
		(profile.document.path if profile else _database).get_file() + ("(*)" if edited else "")
	)
	_title.tooltip_text = "\n".join([profile.document.path if profile else "", _database])
	if profile and profile.report:
		_title.text += (
			"  ·  %d clips, %d poses" % [profile.report.clips.size(), profile.report.poses]
		)
	if not problem and status and not _baker.is_busy(_database):
		if status.problem:
			problem = "The bake failed, and the database is as it was. " + status.problem
		elif status.stale:
			problem = "The database is stale: %s. Press Bake." % status.stale
	notice.text = problem


func _on_progressed(database: String, stage: String, done: int, total: int) -> void:
	_show_status(profile.problem() if profile else "")
	_title.text = "%s: %s" % [database.get_file(), stage]
	_progress.indeterminate = total <= 1
	_progress.value = 100.0 * done / maxi(total, 1)


func _on_finished(database: String) -> void:
	var status := _baker.status_of(database)
	if database == _database and status:
		if status.profile and not profile:
			profile = Profile.new(documents, status.profile, database)
		if profile:
			profile.report = _baker.report_of(database)
	refresh()


func _on_saved() -> void:
	_baker.look_for_changes.call_deferred()


func _go_to(clip: String, time: float) -> void:
	tabs.current_tab = 0
	clips.go_to(clip, time)


func _add_files(paths: PackedStringArray) -> void:
	ClipSet.new(profile).add_files(paths)
	bake()


func _choose_file() -> void:
	if not _chooser:
		_chooser = EditorFileDialog.new()
		_chooser.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
		_chooser.add_filter("*.json, *.jsonc, *.mmdb", "Profiles and Databases")
		_chooser.file_selected.connect(_open_file)
		add_child(_chooser)
	_chooser.popup_file_dialog()


func _open_file(path: String) -> void:
	if path.ends_with(".mmdb"):
		show_database(path)
	else:
		show_profile(path)
