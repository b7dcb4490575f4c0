// The first section: what a run touches before and after ordering.

/**
 * One run in one layout. Only the first few runs of a report have one.
 * @typedef {object} Replay
 * @property {number[]} calls functions, in order of first call
 * @property {number[]} pages in order of first touch
 * @property {number[]} steps for each of those, the index of the call that touched it
 * @property {number[]} floor_steps the same for the floor
 */

/**
 * @typedef {object} Usage
 * @property {number} pages
 * @property {number} floor
 * @property {number} functions
 * @property {number} bytes
 * @property {Replay} [replay]
 */

/**
 * @typedef {object} Layout
 * @property {string} binary
 * @property {boolean} predicted
 * @property {number} code_pages
 * @property {{page: number, address: string}[]} stretches where adjacent pages begin
 * @property {string} functions the name of its FunctionTable
 * @property {string} spans the name of the block that has each function's pages
 * @property {Usage[]} runs
 */

/**
 * @typedef {object} LayoutData
 * @property {number} page_size
 * @property {string | null} order
 * @property {{source: string, label: string, has_order: boolean, is_complete: boolean}[]} runs
 * @property {Layout[]} layouts before and after, or only the binary as linked
 */

const INCOMPLETE_RUN = "This trace does not show every function that ran, " +
	"so the real run may have touched more pages.";
const UNORDERED_RUN = "This trace does not say in which order functions first ran, " +
	"so the colours and the curve follow the order of the file.";

/**
 * @param {number} before
 * @param {number} after
 */
function formatChange(before, after)
{
	const sign = after < before ? "−" : after > before ? "+" : "";
	return sign + formatPercent(shareOf(Math.abs(after - before), before));
}

class LayoutSection
{
	/** @param {LayoutData} data */
	constructor(data)
	{
		this.data = data;
		this.layouts = data.layouts;
		this.last = data.layouts[data.layouts.length - 1];
		this.names = data.layouts.length === 1 ? ["As linked"] : ["Before", "After"];
		this.drawnRuns = [...data.runs.keys()].filter(run => this.last.runs[run].replay);
		this.run = this.drawnRuns[0];
		this.maps = data.layouts.map((layout, index) => new PageMap(layout.code_pages, {
			point: (page, x, y) => this.point(index, page, x, y),
			choose: page => this.choose(index, page),
		}));
		this.summary = element("div", "stack");
		this.legend = element("div", "row legend quiet");
		this.chosenPage = element("div", "stack");
		this.curve = element("div", "");
		this.runTable = this.makeRunTable();
		this.menu = menu("Run", this.drawnRuns.map(run => this.runName(run)),
			index => this.select(this.drawnRuns[index]));
	}

	/** @param {number} run */
	runName(run)
	{
		const {runs} = this.data, name = fileName(runs[run].source);
		const isShared = runs.some(
			(other, index) => index !== run && fileName(other.source) === name);
		return isShared ? `${name}, run ${run + 1}` : name;
	}

	/** @param {number} index of a layout */
	replay(index)
	{
		return /** @type {Replay} */ (this.layouts[index].runs[this.run].replay);
	}

	/** @param {Layout} layout */
	describe(layout)
	{
		const name = fileName(layout.binary);
		const isShared = this.layouts.some(
			other => other.binary !== layout.binary && fileName(other.binary) === name);
		if (!layout.predicted)
			return `${isShared ? layout.binary : name} as linked`;
		return this.data.order ? `predicted for ${fileName(this.data.order)}`
				       : "predicted for an order made from these same traces";
	}

	add()
	{
		const hasRuns = this.data.runs.length > 1;
		const maps = this.maps.map(
			(map, index) => element("figure", "stack",
				element("figcaption", "", element("strong", "", this.names[index]),
					element("span", "quiet",
						` · ${this.describe(this.layouts[index])}`)),
				map.element));
		const curve = element("figure", "stack",
			element("figcaption", "", element("strong", "", "Pages touched"),
				element("span", "quiet",
					" · point at the curve to replay the run")),
			this.curve);
		const runs = element(
			"div", "stack", element("h3", "", "Pages by run"), this.runTable.element);
		const section = addSection("layout", "Layout", hasRuns && this.menu);
		section.append(this.summary, element("div", "columns", ...maps), this.legend,
			this.chosenPage, element("div", "columns", curve, hasRuns && runs));
		this.select(this.run);

		let width = section.clientWidth;
		new ResizeObserver(() => {
			if (width !== section.clientWidth)
				this.draw();
			width = section.clientWidth;
		}).observe(section);
		matchMedia("screen and (prefers-color-scheme: dark)").onchange = () => this.draw();
	}

	makeRunTable()
	{
		/** @type {(run: number) => Content} */
		const name = run => {
			if (!this.drawnRuns.includes(run))
				return this.runName(run);
			const link = button("link", this.runName(run), () => this.select(run));
			link.setAttribute("aria-current", String(run === this.run));
			return link;
		};
		/** @type {Column<number>[]} */
		const columns = [
			{title: "Run", classes: "wide", cell: name},
			numberColumn("Floor", run => this.last.runs[run].floor),
			...this.layouts.map(
				(layout, index) => numberColumn(this.names[index],
					(/** @type {number} */ run) => layout.runs[run].pages)),
		];
		if (this.layouts.length > 1)
			columns.push({
				title: "Change",
				classes: "number",
				cell: run => formatChange(
					this.layouts[0].runs[run].pages, this.last.runs[run].pages)
			});
		return new Table(columns, [...this.data.runs.keys()], 8);
	}

	runFigures()
	{
		const pageSize = this.data.page_size, last = this.last.runs[this.run];
		/** @type {Figure[]} */
		const list = this.layouts.map((layout, index) => {
			const {pages, floor} = layout.runs[this.run];
			return {
				label: this.names[index] + (layout.predicted ? " (predicted)" : ""),
				value: counted(pages, "page"),
				note: `${formatBytes(pages * pageSize)}, ${
					shareOf(pages, floor).toFixed(2)} × the floor`,
			};
		});
		const before = this.layouts[0].runs[this.run].pages, saved = before - last.pages;
		if (this.layouts.length > 1)
			list.push({
				label: "Change",
				value: formatChange(before, last.pages),
				note: saved ? `${formatBytes(Math.abs(saved) * pageSize)} ${
						      saved > 0 ? "less" : "more"} code to load`
					    : "the same code to load",
			});
		list.push({
			label: "Floor: the least possible",
			value: counted(last.floor, "page"),
			note: `${counted(last.functions, "function")}, ${formatBytes(last.bytes)}`,
		});
		return figures(list);
	}

	/** A relink changes sizes a little. More than that is other code, or other options. */
	otherCodeNotice()
	{
		const before = this.layouts[0].runs[this.run].bytes;
		const after = this.last.runs[this.run].bytes;
		return Math.abs(after - before) > 0.02 * before &&
			element("p", "notice",
				`The functions that ran take ${formatBytes(before)} before and `,
				`${formatBytes(after)} after, so the change is not due to order alone.`);
	}

	/** @param {number} run */
	select(run)
	{
		this.run = run;
		this.menu.selectedIndex = this.drawnRuns.indexOf(run);
		const {label, source, has_order, is_complete} = this.data.runs[run];
		fill(this.summary, label !== source && element("p", "quiet", code(label)),
			!is_complete && element("p", "notice", INCOMPLETE_RUN),
			!has_order && element("p", "notice", UNORDERED_RUN), this.otherCodeNotice(),
			this.runFigures());
		this.chosenPage.hidden = true;
		const shownRows = this.runTable.body.rows.length;
		fill(this.runTable.body);
		this.runTable.addRows(shownRows);
		this.draw();
	}

	draw()
	{
		const scaleCount = Math.max(...this.layouts.map(layout => layout.code_pages));
		this.maps.forEach((map, index) => {
			map.fit(scaleCount);
			const touched = `${this.replay(index).pages.length} of ${map.pageCount}`;
			map.canvas.setAttribute("aria-label",
				`${this.names[index]}: ${touched} pages are touched. ` +
					"Use the arrow keys and Enter to list a page's functions.");
		});
		this.paint(Infinity);
		const size = formatBytes(this.data.page_size);
		fill(this.legend, ...mapLegend(),
			`A square is a page of ${size}, in order of address. `,
			"Point at one to see its functions.");

		const final = this.replay(this.layouts.length - 1);
		const series = this.layouts.map((layout, index) => ({
			label: this.names[index],
			style: layout === this.last ? "after" : "before",
			steps: this.replay(index).steps,
		}));
		series.push({label: "Floor", style: "floor", steps: final.floor_steps});
		const callCount = Math.max(this.replay(0).calls.length, final.calls.length);
		const curve = new Curve(series, callCount, this.curve.clientWidth);
		curve.follow(callsMade => this.paint(callsMade));
		fill(this.curve, curve.element);
	}

	/** @param {number} callsMade */
	paint(callsMade)
	{
		this.maps.forEach((map, index) => map.paint(this.replay(index), callsMade));
	}

	/** @type {(index: number, page: number, x: number, y: number) => Promise<void>} */
	async point(index, page, x, y)
	{
		if (page < 0)
			return hideTooltip();
		const layout = this.layouts[index];
		const functions = await functionsOfPage(layout, this.replay(index), page);
		if (this.maps[index].current === page)
			showTooltip(x, y,
				pageTooltip(
					pageHeading(layout, page, this.data.page_size, functions),
					functions));
	}

	/** @type {(index: number, page: number) => Promise<void>} */
	async choose(index, page)
	{
		const layout = this.layouts[index];
		const functions = await functionsOfPage(layout, this.replay(index), page);
		const heading = `${this.names[index]} · ${
			pageHeading(layout, page, this.data.page_size, functions)}`;
		const close = button("button", "Close", () => this.chosenPage.hidden = true);
		fill(this.chosenPage,
			element("div", "row spread", element("h3", "", heading), close),
			pageTable(functions));
		this.chosenPage.hidden = false;
		hideTooltip();
	}
}
