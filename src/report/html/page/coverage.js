// Which functions ran in any of the runs: by directory and file, and as a list to search.

/** @typedef {{functions: number, covered: number, bytes: number, covered_bytes: number}} Totals */

/**
 * What `coverage --summary --format json` writes.
 * @typedef {object} CoverageData
 * @property {boolean} complete
 * @property {Totals} summary
 * @property {ModuleTotals[]} modules
 * @property {CoverageChanges} [baseline]
 */

/** @typedef {Totals & {module: string, only_in_tests?: number}} ModuleTotals */

class SourceBrowser
{
	/**
	 * @param {SourceNode} root
	 * @param {boolean} hasSources
	 * @param {string} unseen what to say of a function that the traces do not show
	 */
	constructor(root, hasSources, unseen)
	{
		/** @type {SourceFunction[]} */
		this.functions = [];
		/** @type {(text: string) => boolean} */
		this.matches = () => true;
		/** @type {boolean | undefined} */
		this.wantsCovered = undefined;
		this.trail = element("div", "row trail");
		this.count = element("span", "quiet");
		this.folders = new Table(this.folderColumns(unseen), []);

		/** @type {Column<SourceFunction>[]} */
		const columns = [
			nameColumn("Function", item => item.name),
			...(hasSources ? [sourceColumn()] : []),
			numberColumn("Bytes", item => item.size),
			{
				title: "State",
				classes: "",
				cell: item => item.covered ? "● Ran" : `○ ${unseen}`
			},
		];
		this.list = new Table(columns, []);
		const search = searchBox(
			hasSources ? "Search functions and files" : "Search functions", matches => {
				this.matches = matches;
				this.filter();
			});
		const states = menu("Which functions", ["All functions", unseen, "Ran"], index => {
			this.wantsCovered = [undefined, false, true][index];
			this.filter();
		});
		this.element = element("div", "stack", hasSources && this.trail,
			hasSources && this.folders.element,
			element("div", "row controls", search, states, this.count),
			this.list.element);
		this.open(root);
	}

	/**
	 * @param {string} unseen
	 * @returns {Column<SourceNode>[]}
	 */
	folderColumns(unseen)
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
			numberColumn(unseen, unseenBytes, formatBytes),
		];
	}

	/** @param {SourceNode} node */
	link(node)
	{
		return button("link", node.name, () => this.open(node));
	}

	/** @param {SourceNode} node */
	open(node)
	{
		/** @type {Content[]} */
		const trail = [element("strong", "", node.name)];
		for (let above = node.parent; above; above = above.parent)
			trail.unshift(this.link(above), element("span", "quiet", "›"));
		fill(this.trail, ...trail);
		this.folders.show([...node.children.values()].sort(
			(a, b) => unseenBytes(b) - unseenBytes(a)));
		this.folders.element.hidden = node.children.size === 0;
		this.functions = node.nodes().flatMap(below => below.own);
		// What never ran and is large matters most.
		this.functions.sort(
			(a, b) => Number(a.covered) - Number(b.covered) || b.size - a.size);
		this.filter();
	}

	filter()
	{
		const found = this.functions.filter(
			item => item.covered === (this.wantsCovered ?? item.covered) &&
				this.matches(item.file ? `${item.name} ${item.file}` : item.name));
		const bytes = found.reduce((sum, item) => sum + item.size, 0);
		fill(this.count, `${counted(found.length, "function")}, ${formatBytes(bytes)}`);
		this.list.show(found);
	}
}

/** @param {SourceNode} node */
function unseenBytes(node)
{
	return node.totals.bytes - node.totals.covered_bytes;
}

/** @param {ModuleTotals[]} modules */
function moduleTable(modules)
{
	/** @type {Column<ModuleTotals>[]} */
	const columns = [
		nameColumn("File", item => item.module),
		numberColumn("Functions", item => item.functions),
		numberColumn("Ran", item => coveredShare(item.covered, item.functions), shareBar),
		numberColumn("Only in tests", item => item.only_in_tests ?? 0),
	];
	return new Table(columns, modules).element;
}

/**
 * Adds the totals at once, and the lists when the names have been unpacked.
 * @param {CoverageData} coverage
 * @param {number} runCount
 */
async function addCoverage(coverage, runCount)
{
	const {functions, covered, bytes, covered_bytes} = coverage.summary;
	const unseen = coverage.complete ? "Never ran" : "Not seen";
	const section = addSection("coverage", "Coverage",
		runCount > 1 &&
			element("span", "quiet", `all ${formatCount(runCount)} runs together`));
	if (!coverage.complete)
		section.append(element("p", "notice",
			"These traces do not show every call, " +
				"so a function that was not seen may have run."));
	section.append(figures([
		{
			label: "Functions that ran",
			value: formatPercent(coveredShare(covered, functions)),
			note: `${formatCount(covered)} of ${formatCount(functions)}`
		},
		{
			label: "Their share of the code",
			value: formatPercent(coveredShare(covered_bytes, bytes)),
			note: `${formatBytes(covered_bytes)} of ${formatBytes(bytes)}`
		},
		{
			label: unseen,
			value: formatBytes(bytes - covered_bytes),
			note: `in ${counted(functions - covered, "function")}`
		},
	]));
	if (coverage.modules.length > 1 || coverage.modules[0].only_in_tests)
		section.append(moduleTable(coverage.modules));

	/** @type {[SourceFile[], FunctionTable]} */
	const [files, table] = await Promise.all([
		readData("sources"),
		readData("shipped-functions").then(own => own ?? readData("functions"))
	]);
	const hasSources = files.some(file => file.path);
	if (!hasSources)
		section.append(element("p", "quiet",
			"The binary has no debug information, " +
				"so there is no view by directory and file."));
	section.append(new SourceBrowser(makeSourceTree(files, table), hasSources, unseen).element);
}
