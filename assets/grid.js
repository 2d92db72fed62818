// The student × skill grid. Users' text goes in only through textContent and title.

const KINDS = [
  { tone: "neutral", mark: "–", words: "Not assessed" },
  { tone: "not-yet", mark: "○", words: "Not yet" },
  { tone: "mastered", mark: "✓", words: "Mastered" },
];
const [NOT_ASSESSED, NOT_YET] = [0, 1];
const OWN_MARK = "✎";
const MOST_WIDE_COLUMNS = 8;
const ROWS_AT_ONCE = 40;

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const { students, skills } = data;
  const wide = skills.length <= MOST_WIDE_COLUMNS;
  const cell = (student, skill) => student * skills.length + skill;
  const gaps = students.map((_, student) => {
    const kinds = skills.map((_, skill) => data.kind[cell(student, skill)]);
    if (kinds.every((kind) => kind === NOT_ASSESSED)) return null;
    return kinds.filter((kind) => kind === NOT_YET).length;
  });
  // The teacher's own labels sort beyond every chance.
  const rank = (at) => {
    if (data.own[at]) return data.kind[at] === NOT_YET ? 0 : 100;
    return data.kind[at] === NOT_ASSESSED ? null : data.percent[at];
  };
  // A column's value is null where there is nothing to sort by; those rows go last either way.
  const columns = [
    { title: "Student", className: "name", value: (student) => student },
    ...skills.map((title, skill) => ({
      title,
      className: "skill",
      value: (student) => rank(cell(student, skill)),
    })),
    { title: "Not yet", className: "total", value: (student) => gaps[student], first: -1 },
  ];

  const frame = parentElement.querySelector(".grid") ?? add(parentElement, "div");
  frame.className = wide ? "grid wide" : "grid dense";
  if (!frame.sorted || frame.sorted.column >= columns.length) frame.sorted = { column: 0, by: 1 };
  frame.replaceChildren();
  const table = add(frame, "table");
  table.ariaLabel = "Each student's status on each skill";
  table.style.setProperty("--skills", skills.length);
  const header = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  let order = [];

  function drawCell(row, student, skill) {
    const at = cell(student, skill);
    const kind = KINDS[data.kind[at]];
    const close = data.close[at];
    const own = data.own[at];
    const box = add(row, "td");
    const chip = add(box, "span", `chip ${kind.tone}${close ? " close" : ""}${own ? " own" : ""}`);
    add(chip, "b", "", kind.mark + (close ? "?" : "") + (own && !wide ? OWN_MARK : ""));
    if (wide) add(chip, "span", "", kind.words);
    box.title = `${skills[skill]}\n${kind.words}${close ? " (close call)" : ""}`;
    if (own) {
      if (wide) add(chip, "small", "", `${OWN_MARK} yours`);
      box.title += `\n${own}`;
    } else if (data.kind[at] !== NOT_ASSESSED) {
      const partly = data.partly[at] ? ` and ${data.partly[at]} partly right` : "";
      if (wide) add(chip, "small", "", `${data.percent[at]}%`);
      box.title +=
        `: ${data.percent[at]}% ${data.meaning}\n` +
        `${data.right[at]} of ${data.asked[at]} right${partly} on ${data.sittings[data.sitting[at]]}`;
    }
    box.onclick = () => setTriggerValue("clicked", { student, skill });
  }

  function drawMore() {
    for (const student of order.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE)) {
      const row = add(body, "tr");
      const name = add(add(row, "th", "name"), "button", "", students[student]);
      name.parentElement.scope = "row";
      name.title = students[student];
      name.onclick = () => setTriggerValue("clicked", { student, skill: null });
      skills.forEach((_, skill) => drawCell(row, student, skill));
      add(row, "td", "total", gaps[student] ?? "–");
    }
  }

  function sort(column, by) {
    frame.sorted = { column, by };
    const values = students.map((_, student) => columns[column].value(student));
    order = [...students.keys()].sort(
      (a, b) => (values[a] === null) - (values[b] === null) || by * (values[a] - values[b]),
    );
    [...header.cells].forEach((heading, index) => {
      heading.ariaSort = index !== column ? null : by > 0 ? "ascending" : "descending";
    });
    body.replaceChildren();
    frame.scrollTop = 0;
    drawMore();
  }

  columns.forEach(({ title, className, first = 1 }, column) => {
    const button = add(add(header, "th", className), "button");
    add(button, "span", "", title);
    button.title = title;
    button.onclick = () => sort(column, frame.sorted.column === column ? -frame.sorted.by : first);
  });
  frame.onscroll = () => {
    if (frame.scrollTop + 2 * frame.clientHeight > frame.scrollHeight) drawMore();
  };
  sort(frame.sorted.column, frame.sorted.by);
}
