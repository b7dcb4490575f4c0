// The tree of source directories and files, and the list of the functions in the one that is open.

/** @typedef {{label: string, key: string, states: number[]}} StateFilter */

/** @param {SourceFunction} item */
function searchedSource(item)
{
	return {name: item.name, otherNames: item.otherNames, rest: item.place, path: item.path};
}

class SourceBrowser
{
	/**
	 * @param {SourceFunction[]} all
	 * @param {CoverageData} coverage
	 */
	constructor(all, coverage)
	{
		this.all = all;
		this.unseen = unseenLabel(coverage);
		this.hasSources = all.some(item => item.file);
		// A function of the source may be in several files of the product.
		this.moduleNames = coverage.modules.length > 1 && coverage.unit !== "source"
			? shortNames(coverage.modules.map(({module}) => module))
			: [];
		this.module = -1;
		this.root = makeSourceTree(all);
		/** @type {SourceNode | null} */
		this.node = null;
		/** @type {SourceFunction[]} */
		this.functions = [];
		this.shownFor = "";
		/** @type {Promise<void> | undefined} */
		this.otherNames = undefined;

		this.filters = this.stateFilters(coverage.summary);
		this.trail = element("div", "row trail");
		this.count = element("span", "quiet");
		this.count.setAttribute("role", "status");
		this.folders = new Table(this.folderColumns(), []);
		this.list = new Table(this.functionColumns(), []);
		this.search = searchBox(
			this.hasSources ? "Search functions and files" : "Search functions",
			find => goTo("coverage", {find}, false));
		this.search.onfocus = () => this.readOtherNames();
		this.stateMenu = menu("Which functions", this.filters.map(({label}) => label),
			index => goTo("coverage", {show: this.filters[index].key}, false));
		this.moduleMenu = menu("Which module", ["All modules", ...this.moduleNames],
			index => goTo("coverage",
				{in : this.moduleNames[index - 1] ?? "", path: ""}, true));
		this.element = element("div", "stack", this.trail, this.folders.element,
			element("div", "row controls", this.search, this.stateMenu,
				this.moduleNames.length > 0 && this.moduleMenu, this.count),
			this.list.element);
	}

	/**
	 * @param {Totals} totals
	 * @returns {StateFilter[]}
	 */
	stateFilters({only_in_tests, unknown})
	{
		return [
			{label: "All functions", key: "", states: Object.values(STATE)},
			{label: this.unseen, key: "never", states: [STATE.never]},
			{label: "Ran", key: "ran", states: [STATE.inTests, STATE.ran]},
			...only_in_tests
				? [{label: "Only in tests", key: "tests", states: [STATE.inTests]}]
				: [],
			...unknown ? [{label: "Not known", key: "unknown", states: [STATE.unknown]}]
				   : [],
		];
	}

	/** @returns {Column<SourceNode>[]} */
	folderColumns()
	{
		return [
			{
				title: "Directory or file",
				classes: "wide",
				cell: node => this.link(node)
			},
			numberColumn("Functions", node => node.totals.functions),
			numberColumn("Ran",
				node => coveredShare(node.totals.covered, node.totals.functions),
				shareBar),
			numberColumn("Size", node => node.totals.bytes, formatBytes),
			numberColumn(this.unseen, node => node.totals.unseenBytes, formatBytes),
		];
	}

	/** @returns {Column<SourceFunction>[]} */
	functionColumns()
	{
		const states = [`○ ${this.unseen}`, "? Not known", "◐ In tests", "● Ran"];
		/** @type {Column<SourceFunction>} */
		const source = {
			title: "Source",
			classes: "half",
			cell: (item, query) =>
				sourceCell(item, query.hasPath() ? item.path : item.place),
		};
		/** @type {Column<SourceFunction>} */
		const module = {
			title: "Module",
			classes: "module",
			cell: item => this.moduleNames[item.module]
		};
		return [
			functionColumn(searchedSource),
			...this.hasSources ? [source] : [],
			...this.moduleNames.length ? [module] : [],
			numberColumn("Bytes", item => item.size),
			{title: "State", classes: "state", cell: item => states[item.state]},
		];
	}

	/** @param {SourceNode} node */
	link(node)
	{
		return placeLink(
			node.name, "coverage", {path: node.path}, () => reveal(this.trail));
	}

	/**
	 * @param {number} module
	 * @param {string} label
	 */
	moduleLink(module, label)
	{
		const name = this.moduleNames[module];
		return name ? placeLink(label, "coverage", {in : name, path: ""},
				      () => reveal(this.trail))
			    : label;
	}

	/** They are as large as all the other data, and only a search needs them. */
	readOtherNames()
	{
		this.otherNames ??= readData("other-names").then(names => {
			this.all.forEach((item, index) => item.otherNames = names[index]);
			if (this.search.value)
				this.filter();
		});
	}

	/** @param {URLSearchParams} settings */
	select(settings)
	{
		const keys = ["in", "path", "find", "show"].map(key => settings.get(key) ?? "");
		if (this.shownFor === JSON.stringify(keys))
			return;
		this.shownFor = JSON.stringify(keys);
		const [moduleName, path, find, show] = keys,
					       module = this.moduleNames.indexOf(moduleName);
		if (module !== this.module)
			this.root = makeSourceTree(
				this.all.filter(item => module < 0 || item.module === module),
				moduleName);
		this.module = module;
		this.moduleMenu.selectedIndex = module + 1;
		this.stateMenu.selectedIndex =
			Math.max(0, this.filters.findIndex(({key}) => key === show));
		if (this.search.value !== find)
			this.search.value = find;
		if (find)
			this.readOtherNames();
		const node = this.root.nodes().find(below => below.path === path) ?? this.root;
		if (node !== this.node)
			keepingFocus(this.element, this.trail, () => this.open(node));
		this.filter();
	}

	/** @param {SourceNode} node */
	open(node)
	{
		this.node = node;
		/** @type {Content[]} */
		const trail = [element("strong", "", node.name)];
		for (let above = node.parent; above; above = above.parent)
			trail.unshift(this.link(above), element("span", "quiet", "›"));
		fill(this.trail, ...trail);
		this.trail.hidden = !this.hasSources && !this.moduleNames.length;
		this.folders.show([...node.children.values()].sort(
			(a, b) => b.totals.unseenBytes - a.totals.unseenBytes));
		this.folders.element.hidden = !this.hasSources || node.children.size === 0;
		this.functions = node.nodes().flatMap(below => below.own);
		// What never ran and is large matters most.
		this.functions.sort((a, b) => a.state - b.state || b.size - a.size);
	}

	filter()
	{
		const query = new Query(this.search.value);
		const {states} = this.filters[this.stateMenu.selectedIndex];
		const found = this.functions.filter(
			item => states.includes(item.state) && query.matches(searchedSource(item)));
		fill(this.count,
			`${counted(found.length, "function")}, ${
				formatBytes(sum(found, item => item.size))}`);
		this.list.show(found, query);
	}
}
