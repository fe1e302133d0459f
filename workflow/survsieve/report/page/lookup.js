// Each table of class lookup is followed by its rows, as JSON.
function shown(value, use) {
  if (use === "display") {
    if (value === null) return "";
    return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(1) : value.toPrecision(3);
  }
  return value === null ? Infinity : value;
}

for (const table of document.querySelectorAll("table.lookup")) {
  const { columns, rows } = JSON.parse(table.nextElementSibling.textContent);
  new DataTable(table, {
    data: rows,
    columns: columns.map(({ title, numeric }) => ({
      title: DataTable.util.escapeHtml(title),
      type: numeric ? "num" : "string",
      searchable: !numeric,
      render: numeric ? shown : (text, use) => (use === "display" ? DataTable.util.escapeHtml(text) : text),
      orderSequence: ["asc", "desc"],
    })),
    order: [],
    autoWidth: false,
    pageLength: 15,
    layout: { topStart: "search", topEnd: null, bottomStart: "info", bottomEnd: { paging: { buttons: 5 } } },
    language: { search: "Find a gene:" },
  });
}
