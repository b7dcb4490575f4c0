// Builds the page from whichever blocks of data the report has.

/**
 * @typedef {object} About
 * @property {string} version
 * @property {string | null} subject the binary or the tree, if there is one
 * @property {boolean} is_product
 * @property {string | null} build_id
 * @property {string | null} baseline
 * @property {string[]} left_out modules that ran and have no layout
 * @property {string[]} notes the warnings that the command gave
 */

/**
 * @param {About} about
 * @param {LayoutData} layout
 */
function addHeader({version, subject, is_product, build_id}, {modules, runs})
{
	const title = subject ? fileName(subject) : listOf(modules.map(({name}) => name));
	document.title = `${visible(title)} · orderfile report`;
	fill(byId("title"), title);
	const facts = [
		subject, build_id && `build id ${build_id}`,
		is_product && counted(modules.length, "module"), counted(runs.length, "run")
	];
	fill(byId("facts"), facts.filter(Boolean).join(" · "));
	fill(byId("footer"), `Made by orderfile ${version}. Pages are counted by a model: `,
		"a function that runs touches every page it lies in. ", code("orderfile measure"),
		" times real starts.");
}

/** @param {string[]} notes */
function addNotes(notes)
{
	addSection("notes", "Notes").append(element("div", "stack", ...notes.map(notice)));
}

async function buildPage()
{
	/** @type {[About, LayoutData, CoverageData]} */
	const [about, layout, coverage] =
		await Promise.all([readData("about"), readData("layout"), readData("coverage")]);
	/** @type {[Check[] | null, MeasurementData | null]} */
	const [checks, measurement] =
		await Promise.all([readData("checks"), readData("measurement")]);
	addHeader(about, layout);
	const isPredicted = layout.modules.some(module => lastLayout(module).predicted);
	addSummary(about, layout, [
		findingLine(checkFinding(checks, isPredicted), checks ? "check" : undefined),
		...measurement ? [findingLine(measurementFinding(measurement), "measurement")] : [],
		...runsWithBlocks(layout).length
			? [findingLine(blockFinding(layout), "blocks-and-data")]
			: [],
		findingLine(coverageFinding(coverage), "coverage"),
	]);
	new LayoutSection(layout).add();
	addBlocksAndData(layout);
	if (measurement)
		addMeasurement(measurement);
	const listsAreShown = addCoverage(coverage, layout.runs.length);
	if (checks)
		addChecks(checks);

	const [diffs, profile] = await Promise.all(["diffs", "profile"].map(readData));
	const changes = [];
	if (coverage.baseline)
		changes.push(
			coverageChanges(coverage.baseline, coverage.summary, about.baseline ?? ""));
	if (diffs.length)
		changes.push(changesOfOrders(diffs));
	if (changes.length)
		addSection("changes", "Since the last release").append(...changes);
	if (profile)
		addProfile(profile);
	if (about.notes.length)
		addNotes(about.notes);
	await listsAreShown;
	if (!document.getElementById("end"))
		throw new Error("its end is missing");
	scrollToPlace();
}

// data-state on the body tells scripts that take pictures or run tests when the page is complete.
addEventListener("DOMContentLoaded", async () => {
	try {
		await buildPage();
		document.body.dataset.state = "ready";
	} catch (error) {
		const text = `This report cannot be shown in full (${error}). ` +
			"The file may be cut short, or the browser older than 2023.";
		byId("sections").prepend(element("p", "notice", text));
		document.body.dataset.state = "failed";
	}
});
