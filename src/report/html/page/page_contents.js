// The functions of one page, for the tooltip and the table under the maps.

/**
 * `call` is 0 if it did not run.
 * @typedef {object} PageFunction
 * @property {string} name
 * @property {number} size
 * @property {number} call
 */

const TOOLTIP_FUNCTIONS = 12;

/**
 * Those that ran, in order of first call, and then the others.
 * @param {Layout} layout
 * @param {Replay} replay
 * @param {number} page
 * @returns {Promise<PageFunction[]>}
 */
async function functionsOfPage(layout, replay, page)
{
	/** @type {[FunctionTable, {first_pages: number[], further_pages: number[]}]} */
	const [table, spans] =
		await Promise.all([readData(layout.functions), readData(layout.spans)]);
	/** @type {Map<number, PageFunction>} */
	const found = new Map();
	spans.first_pages.forEach((first, index) => {
		if (page >= first && page <= first + spans.further_pages[index])
			found.set(index,
				{name: table.names[index], size: table.sizes[index], call: 0});
	});
	replay.calls.forEach((index, step) => {
		const ran = found.get(index);
		if (ran)
			ran.call = step + 1;
	});
	const last = replay.calls.length + 1;
	return [...found.values()].sort((a, b) => (a.call || last) - (b.call || last));
}

/**
 * @param {Layout} layout
 * @param {number} page
 * @param {number} pageSize
 * @param {PageFunction[]} functions
 */
function pageHeading(layout, page, pageSize, functions)
{
	const stretch = layout.stretches.reduce((found, next) => next.page <= page ? next : found);
	const address = BigInt(stretch.address) + BigInt(page - stretch.page) * BigInt(pageSize);
	const ran = functions.filter(item => item.call).length;
	return `Page at 0x${address.toString(16)}: ${ran || "none"} of ${
		counted(functions.length, "function")} ran`;
}

/**
 * @param {string} heading
 * @param {PageFunction[]} functions
 */
function pageTooltip(heading, functions)
{
	const more = functions.length - TOOLTIP_FUNCTIONS;
	return [
		element("strong", "", heading),
		...functions.slice(0, TOOLTIP_FUNCTIONS)
			.map(item => element("div", item.call ? "" : "quiet",
				     item.call ? "● " : "○ ", code(item.name))),
		more > 0 &&
			element("div", "quiet",
				`and ${formatCount(more)} more: click or press Enter to list them`),
	];
}

/** @param {PageFunction[]} functions */
function pageTable(functions)
{
	/** @type {Column<PageFunction>[]} */
	const columns = [
		numberColumn("Bytes", item => item.size),
		{
			title: "First call",
			classes: "number",
			cell: item => item.call ? `no. ${formatCount(item.call)}` : "did not run"
		},
	];
	return functionTable(functions, item => item, columns);
}
