// A table that can be sorted, and that makes only the rows it shows.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} classes
 * @property {(row: Row) => Content} cell
 * @property {(row: Row) => number} [rank] lets the reader sort by it, largest first
 */

const MORE_ROWS = 200;

/** @template Row */
class Table
{
	/**
	 * @param {Column<Row>[]} columns
	 * @param {Row[]} rows
	 * @param {number} firstRows how many to show until more are asked for
	 */
	constructor(columns, rows, firstRows = 15)
	{
		this.columns = columns;
		this.rows = rows;
		this.firstRows = firstRows;
		/** @type {Column<Row> | null} */
		this.sortedBy = null;
		this.direction = -1;
		this.head = element("tr", "");
		this.body = element("tbody", "");
		this.foot = element("div", "row quiet");
		const table = element("table", "", element("thead", "", this.head), this.body);
		this.element = element("div", "stack", element("div", "scrolls", table), this.foot);
		this.show(rows);
	}

	/** @param {Row[]} rows */
	show(rows)
	{
		const rank = this.sortedBy?.rank;
		this.rows = rank ? rows.slice().sort((a, b) => this.direction * (rank(a) - rank(b)))
				 : rows;
		fill(this.head, ...this.columns.map(column => this.heading(column)));
		fill(this.body);
		this.addRows(this.firstRows);
	}

	/** @param {Column<Row>} column */
	heading(column)
	{
		const isSorted = column === this.sortedBy;
		const arrow = !isSorted ? "" : this.direction < 0 ? " ↓" : " ↑";
		const sort = () => {
			this.direction = isSorted ? -this.direction : -1;
			this.sortedBy = column;
			this.show(this.rows);
			this.head.children[this.columns.indexOf(column)]
				.querySelector("button")
				?.focus();
		};
		const cell = element("th", column.classes,
			column.rank ? button("link", column.title + arrow, sort) : column.title);
		if (isSorted)
			cell.setAttribute(
				"aria-sort", this.direction < 0 ? "descending" : "ascending");
		return cell;
	}

	/** @param {number} count */
	addRows(count)
	{
		const start = this.body.rows.length;
		for (const row of this.rows.slice(start, start + count))
			this.body.append(element(
				"tr", "", ...this.columns.map(column => tableCell(column, row))));
		const shown = this.body.rows.length, total = this.rows.length;
		if (shown < total)
			fill(this.foot,
				button("button", "Show more", () => this.addRows(MORE_ROWS)),
				`${formatCount(shown)} of ${formatCount(total)}`);
		else
			fill(this.foot, total === 0 && "Nothing matches.");
		this.foot.hidden = !this.foot.firstChild;
	}
}

/**
 * Text that is cut off shows in full on hover, and unfolds on a click.
 * @template Row
 * @param {Column<Row>} column
 * @param {Row} row
 */
function tableCell(column, row)
{
	const cell = element("td", column.classes, column.cell(row));
	if (cell.matches(".wide, .half")) {
		cell.title = cell.textContent ?? "";
		cell.onclick = () => cell.classList.add("open");
	}
	return cell;
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} value
 * @param {(value: number) => Content} format
 * @returns {Column<Row>}
 */
function numberColumn(title, value, format = formatCount)
{
	return {title, classes: "number", cell: row => format(value(row)), rank: value};
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string} name
 * @returns {Column<Row>}
 */
function nameColumn(title, name)
{
	return {title, classes: "wide", cell: row => code(name(row))};
}

/**
 * A table with a search box, if it is long enough to need one.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => string} text what is searched
 */
function searchableTable(columns, rows, text)
{
	const table = new Table(columns, rows);
	const search =
		searchBox("Search", matches => table.show(rows.filter(row => matches(text(row)))));
	return element("div", "stack", rows.length > table.firstRows && search, table.element);
}
