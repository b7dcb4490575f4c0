// What recordings with --blocks or --data add: the pages of basic blocks, and of read-only data.

/** @typedef {{count: number, bytes: number, pages: number, limit: number}} BlockUsage */
/** @typedef {{trace: string, pages: number, span: number}} DataUsage */
/** @typedef {{section_pages: number, gathered_pages?: number, traces: DataUsage[]}} DataPages */

/** @param {LayoutData} data */
function runsWithBlocks({runs, modules})
{
	return [...runs.keys()].filter(
		run => modules.some(module => lastLayout(module).runs[run].blocks));
}

/**
 * As gainOf(). Where blocks were not recorded in both builds, functions count whole.
 * @param {Module[]} modules
 * @param {number[]} runs
 */
function blockGainOf(modules, runs)
{
	/** @type {(at: number, key: "pages" | "limit", whole: "pages" | "floor") => number} */
	const mean = (at, key, whole) => meanUsage(modules, runs, (module, run) => {
		const usage = /** @type {Layout} */ (module.layouts.at(at)).runs[run];
		const isInBoth = module.layouts.every(layout => layout.runs[run].blocks);
		return isInBoth && usage.blocks ? usage.blocks[key] : usage[whole];
	});
	return {
		...gainOf(modules, runs),
		before: mean(0, "pages", "pages"),
		after: mean(-1, "pages", "pages"),
		limit: mean(-1, "limit", "floor"),
	};
}

/**
 * @param {LayoutData} data
 * @returns {Finding}
 */
function blockFinding(data)
{
	const {before, after, limit} = blockGainOf(data.modules, runsWithBlocks(data));
	const was = data.modules.some(isCompared) ? `, against ${formatMean(before)} before` : "";
	const isPredicted = data.modules.some(module => lastLayout(module).predicted);
	return {
		tone: "plain",
		verdict: `By basic blocks, a run ${isPredicted ? "would touch" : "touches"} ` +
			`${meanPages(after)}${was}.`,
		detail: `The limit, which is what the blocks that ran would fill, is ${
			formatMean(limit)}.`,
	};
}

/** @param {LayoutData} data */
function blockTable(data)
{
	const names = runNames(data.runs);
	const rows = runsWithBlocks(data).map(run => ({run, ...blockGainOf(data.modules, [run])}));
	/** @type {Column<typeof rows[0]>[]} */
	const columns = [
		{title: "Run", classes: "wide", cell: ({run}) => names[run]},
		numberColumn("Limit", row => row.limit),
		...gainColumns((/** @type {Gain} */ row) => row, data.modules.some(isCompared)),
	];
	return element("div", "stack", element("h3", "", "Pages of the basic blocks that ran"),
		element("p", "quiet",
			"A basic block is a piece of a function with no branch in it. The floor is the ",
			"functions that ran, packed whole. The limit is only their blocks that ran, ",
			"which splitting the functions can come close to."),
		new Table(columns, rows, 8).element);
}

/**
 * Data is known only in the build that was recorded.
 * @param {LayoutData} data
 */
function dataRows({modules})
{
	return modules.flatMap(module => module.layouts.flatMap(({data,
		binary}) => data?.traces.map(usage => ({...usage, ...data, binary})) ?? []));
}

/** @param {ReturnType<typeof dataRows>} rows */
function dataTable(rows)
{
	/** @type {Column<typeof rows[0]>[]} */
	const columns = [
		{
			title: "Run",
			classes: "wide",
			cell: row => `${fileName(row.trace)} in ${row.binary}`
		},
		numberColumn("All data", row => row.section_pages),
		numberColumn("Touched", row => row.pages),
		numberColumn("Spread over", row => row.span),
	];
	if (rows.some(row => row.gathered_pages))
		columns.push(numberColumn("After a link", row => row.gathered_pages ?? 0,
			pages => pages ? `≤ ${formatCount(pages)}` : ""));
	return element("div", "stack", element("h3", "", "Pages of read-only data"),
		element("p", "quiet",
			"An order hardly lowers the number that a run touches. It lowers their spread, ",
			"from the first to the last, so that less is read around them."),
		new Table(columns, rows, 8).element);
}

/** @param {LayoutData} data */
function addBlocksAndData(data)
{
	const hasBlocks = runsWithBlocks(data).length > 0, rows = dataRows(data);
	if (!hasBlocks && !rows.length)
		return;
	const title = !hasBlocks ? "Data" : rows.length ? "Blocks and data" : "Blocks";
	addSection("blocks-and-data", title)
		.append(element("div", "stack wide-gaps", hasBlocks && blockTable(data),
			rows.length > 0 && dataTable(rows)));
}
