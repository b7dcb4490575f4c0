// What one run touches in one module, before and after ordering, and the tables to pick them from.

const INCOMPLETE_RUN = "This trace does not show every function that ran, " +
	"so the real run may have touched more pages.";
const UNORDERED_RUN = "This trace does not say in which order functions first ran, " +
	"so the colours and the curve follow the order of the file.";

/**
 * @template Row
 * @param {(row: Row) => Gain} gain
 * @param {boolean} hasBefore
 * @returns {Column<Row>[]}
 */
function gainColumns(gain, hasBefore)
{
	/** @type {(title: string, key: keyof Gain) => Column<Row>} */
	const pages = (title, key) => numberColumn(title, row => gain(row)[key], formatMean);
	if (!hasBefore)
		return [pages("Floor", "floor"), pages("As linked", "after")];
	return [
		pages("Floor", "floor"), pages("Before", "before"), pages("After", "after"), {
			title: "Change",
			classes: "number",
			cell: row => formatChange(gain(row).before, gain(row).after),
			rank: row => -shareOf(gain(row).after, gain(row).before),
		}
	];
}

/**
 * @param {Module} module
 * @param {number} run
 * @param {number} pageSize
 */
function runFigures(module, run, pageSize)
{
	const last = lastLayout(module).runs[run];
	/** @type {Figure[]} */
	const list = module.layouts.map((layout, index) => {
		const {pages, floor} = layout.runs[run];
		return {
			label: layoutName(module, index) + (layout.predicted ? " (predicted)" : ""),
			value: counted(pages, "page"),
			note: `${formatBytes(pages * pageSize)}, ${formatOverFloor(pages, floor)}`,
		};
	});
	const before = module.layouts[0].runs[run].pages, saved = before - last.pages;
	const difference =
		`${formatBytes(Math.abs(saved) * pageSize)} ${saved > 0 ? "less" : "more"}`;
	if (isCompared(module))
		list.push({
			label: "Change",
			value: formatChange(before, last.pages),
			note: `${saved ? difference : "the same"} code to load`,
		});
	list.push({
		label: "Floor: whole functions, packed",
		value: counted(last.floor, "page"),
		note: `${counted(last.functions, "function")}, ${formatBytes(last.bytes)}`,
	});
	return figures(list);
}

class LayoutSection
{
	/** @param {LayoutData} data */
	constructor(data)
	{
		this.data = data;
		this.runNames = runNames(data.runs);
		const runs = activeRuns(data);
		this.gains = new Map(data.modules.map(module => [module, gainOf([module], runs)]));
		this.modules = data.modules.slice().sort(
			(a, b) => this.moduleGain(b).before - this.moduleGain(a).before);
		this.module = this.modules[0];
		this.run = -1;
		/** @type {number[]} */
		this.drawnRuns = [];
		this.moduleMenu = menu("Module", this.modules.map(module => module.name),
			index => goTo("layout", {module: this.modules[index].name}, true));
		this.runMenu = menu("Run", [],
			index => goTo("layout", {run: String(this.drawnRuns[index] + 1)}, true));
		this.figures = element("div", "stack");
		this.runTable = element("div", "stack");
		this.pictures = new LayoutPictures(data.page_size);
		/** @type {HTMLElement} */
		this.element = element("div", "");
	}

	/** @param {Module} module */
	moduleGain(module)
	{
		return /** @type {Gain} */ (this.gains.get(module));
	}

	add()
	{
		const hasModules = this.modules.length > 1, hasRuns = this.data.runs.length > 1;
		const menus = element(
			"div", "row", hasModules && this.moduleMenu, hasRuns && this.runMenu);
		this.element = addSection("layout", "Layout", !hasModules && menus);
		if (hasModules)
			this.element.append(this.moduleTable(),
				element("div", "row spread", element("h3", "", "In one module"),
					menus));
		this.element.append(this.figures, ...this.pictures.maps,
			element("div", "columns", this.pictures.curveFigure,
				hasRuns && this.runTable));
		followPlace(settings => this.select(settings));
		this.pictures.redrawWith(this.element);
	}

	/**
	 * @param {"module" | "run"} key
	 * @param {string} value
	 * @param {string} label
	 * @param {() => void} [then]
	 */
	choice(key, value, label, then)
	{
		const link = placeLink(label, "layout", {[key]: value}, then);
		link.dataset[key] = value;
		this.mark(link);
		return link;
	}

	/** @param {HTMLElement} link */
	mark(link)
	{
		const {module, run} = link.dataset;
		link.setAttribute("aria-current",
			String(module === this.module.name || Number(run) === this.run + 1));
	}

	moduleTable()
	{
		/** @type {Column<Module>[]} */
		const columns = [
			{
				title: "Module",
				classes: "wide",
				cell: ({name}) => this.choice("module", name, name,
					() => this.figures.scrollIntoView({block: "nearest"}))
			},
			...gainColumns((/** @type {Module} */ module) => this.moduleGain(module),
				this.modules.some(isCompared)),
		];
		const title = this.data.runs.length > 1 ? "Pages by module, as a mean of the runs"
							: "Pages by module";
		return element("div", "stack", element("h3", "", title),
			new Table(columns, this.modules, 8).element);
	}

	/** @param {Module} module */
	showModule(module)
	{
		this.module = module;
		this.moduleMenu.selectedIndex = this.modules.indexOf(module);
		const runs = activeRuns({...this.data, modules: [module]});
		this.drawnRuns = runs.filter(run => lastLayout(module).runs[run].replay);
		fill(this.runMenu,
			...this.drawnRuns.map(run => element("option", "", this.runNames[run])));
		/** @type {Column<number>[]} */
		const columns = [
			{
				title: "Run",
				classes: "wide",
				cell: run => this.drawnRuns.includes(run)
					? this.choice("run", String(run + 1), this.runNames[run])
					: this.runNames[run]
			},
			...gainColumns((/** @type {number} */ run) => gainOf([module], [run]),
				isCompared(module)),
		];
		fill(this.runTable, element("h3", "", "Pages by run"),
			new Table(columns, runs, 8).element);
		this.pictures.showModule(module);
	}

	/** @param {URLSearchParams} settings */
	select(settings)
	{
		const module = this.modules.find(({name}) => name === settings.get("module")) ??
			this.modules[0];
		const isNew = module !== this.module || this.run < 0;
		if (isNew)
			this.showModule(module);
		const wanted = Number(settings.get("run")) - 1;
		const run = this.drawnRuns.includes(wanted) ? wanted : this.drawnRuns[0];
		if (!isNew && run === this.run)
			return;
		this.run = run;
		this.runMenu.selectedIndex = this.drawnRuns.indexOf(run);
		this.element.querySelectorAll("a").forEach(link => this.mark(link));
		const {label, source, has_order, is_complete} = this.data.runs[run];
		fill(this.figures, label !== source && element("p", "quiet", longName(label)),
			notice(!is_complete && INCOMPLETE_RUN), notice(!has_order && UNORDERED_RUN),
			notice(otherCodeWarning(gainOf([module], [run]))),
			runFigures(module, run, this.data.page_size));
		this.pictures.showRun(run);
	}
}
