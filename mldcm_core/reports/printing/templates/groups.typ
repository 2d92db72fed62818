// One class's reteaching groups.

#import "common.typ": *

#let gap = 4mm
#let standings = (
  "ready": ("Ready to move on", none),
  "recheck first": ("Recheck before moving on", "Close call on "),
  "assess first": ("Assess before moving on", "Not assessed on "),
)

#let student(name, marks, detail, width) = block(above: 2.2mm, breakable: false, grid(
  columns: (5mm, 1fr), row-gutter: 0.9mm,
  pad(top: 0.3mm, square(size: 2.8mm, radius: 1pt, stroke: 0.6pt + grey)),
  fitted(name, width - 11mm, (10pt, 1), (9pt, 2)) + text(weight: "bold", fill: orange, marks),
  ..if detail != none { (none, text(fill: quiet, detail)) },
))

#let marks(close, teacher) = (if close { " ?" }) + (if teacher { " " + pencil }) + ""

#let group-card(group, width) = {
  let width = width - 7mm
  chip("Group " + str(group.number), false)
  h(1fr)
  small(counted(group.members.len(), "student"))
  block(above: 2.2mm, below: 3mm, sticky: true, {
    set text(weight: "bold")
    let one = group.skills.len() == 1
    if one { fitted(group.skills.first(), width, (11pt, 2), (9pt, 3), weight: "bold") } else { listed("", group.skills, width * 0.9, 4, 10pt) }
  })
  for member in group.members {
    let also = if member.also != () { listed("Also not yet: ", member.also, width - 5mm, 1, 7.5pt) }
    student(member.name, marks(member.close, member.teacher), also, width)
  }
}

#let others(width) = for (standing, (title, lead)) in standings {
  let students = data.others.filter(other => other.standing == standing)
  if students == () { continue }
  block(above: 6mm, below: 3mm, sticky: true, text(size: 12pt, weight: "bold", title))
  grid(columns: (1fr, 1fr), column-gutter: gap, row-gutter: 2.2mm, ..students.map(other => {
    let detail = if lead != none { fitted(lead + other.skills, width - 5mm, (7.5pt, 1)) }
    student(other.name, marks(false, other.teacher), detail, width)
  }))
}

#show: teachers-pages.with("Reteaching groups")
#context {
  let width = (page-width() - gap) / 2
  let name = if data.name != "" { class-words(data.name) } else if data.alone { "All students" } else { "Students with no class" }
  masthead("Reteaching groups", name, counted(data.groups.len(), "group"), group-words, up-to(data.latest))
  block(above: 3mm, below: gap, small({
    if data.groups == () [Nobody is labelled not yet. ] else [Everyone in a group has yet to master the skills in its heading. ]
    dotted[*?* close call][*#pencil* teacher's judgement]
    if data.focus != () { linebreak() + listed("Planned for ", data.focus, page-width(), 2, 8pt) }
  }))
  for pair in data.groups.chunks(2) {
    block(spacing: gap, breakable: pair.any(group => group.members.len() > 16), grid(
      columns: (width, width), column-gutter: gap,
      ..pair.map(group => grid.cell(stroke: 0.6pt + rule, inset: 3.5mm, group-card(group, width))),
    ))
  }
  others(width)
}
