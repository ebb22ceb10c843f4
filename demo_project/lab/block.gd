@tool
extends StaticBody3D
## A solid box or prism. Unlike CSG nodes, it is in every export template.

## Of a box, about its centre.
@export var size := Vector3.ONE
## If it has one, it is a prism of this outline, from here to `size.z` behind.
@export var outline := PackedVector2Array()
@export var material: Material


func _ready() -> void:
	var looks := MeshInstance3D.new()
	var shape := CollisionShape3D.new()
	if outline:
		looks.mesh = _prism()
		shape.shape = looks.mesh.create_trimesh_shape()
	else:
		looks.mesh = BoxMesh.new()
		shape.shape = BoxShape3D.new()
		looks.mesh.set("size", size)
		shape.shape.set("size", size)
	looks.material_override = material
	add_child(looks)
	add_child(shape)


## The outline goes clockwise.
func _prism() -> Mesh:
	var corners: Array[Vector3] = []
	for point in outline:
		corners.append(Vector3(point.x, point.y, 0))
	var back := Vector3.FORWARD * size.z
	var builder := SurfaceTool.new()
	builder.begin(Mesh.PRIMITIVE_TRIANGLES)
	builder.set_smooth_group(-1)
	var cap := Geometry2D.triangulate_polygon(outline)
	for index in cap:
		builder.add_vertex(corners[index] + back)
	cap.reverse()
	for index in cap:
		builder.add_vertex(corners[index])
	for index in corners.size():
		var from := corners[index - 1]
		var to := corners[index]
		for corner: Vector3 in [from, from + back, to, to, from + back, to + back]:
			builder.add_vertex(corner)
	builder.generate_normals()
	return builder.commit()
