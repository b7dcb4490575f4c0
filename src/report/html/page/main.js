// Builds the page from whichever blocks of data the report has.

/**
 * @typedef {object} About
 * @property {string} version
 * @property {string} binary
 * @property {string | null} build_id
 * @property {string | null} order
 * @property {string | null} baseline
 * @property {string} [check_failure]
 * @property {string[]} notes the warnings that the command gave
 */

/**
 * @param {About} about
 * @param {number} runCount
 */
function addHeader(about, runCount)
{
	document.title = `${visible(fileName(about.binary))} · orderfile report`;
	fill(byId("title"), fileName(about.binary));
	fill(byId("facts"), about.binary, about.build_id && ` · build id ${about.build_id}`,
		` · ${counted(runCount, "run")}`);
	fill(byId("footer"), `Made by orderfile ${about.version}. Pages are counted by a model: `,
		"a function that runs touches every page it lies in. ", code("orderfile measure"),
		" times real starts.");
}

/** @param {string[]} notes */
function addNotes(notes)
{
	const lines = notes.map(note => element("p", "notice", note));
	addSection("notes", "Notes").append(element("div", "stack", ...lines));
}

async function buildPage()
{
	/** @type {About} */
	const about = await readData("about");
	/** @type {LayoutData} */
	const layout = await readData("layout");
	/** @type {CoverageData} */
	const coverage = await readData("coverage");
	addHeader(about, layout.runs.length);
	new LayoutSection(layout).add();
	const listsAreShown = addCoverage(coverage, layout.runs.length);

	const [check, diff, diffNames, profile] =
		await Promise.all(["check", "diff", "diff-names", "profile"].map(readData));
	if (check)
		addCheck(check, about, layout.layouts.some(shown => shown.predicted));
	const changes = [];
	if (coverage.baseline)
		changes.push(
			coverageChanges(coverage.baseline, coverage.summary, about.baseline ?? ""));
	if (diff)
		changes.push(orderChanges(diff, new Map(diffNames)));
	if (changes.length)
		addSection("changes", "Since the last release").append(...changes);
	if (profile)
		addProfile(profile);
	if (about.notes.length)
		addNotes(about.notes);
	await listsAreShown;
	if (!document.getElementById("end"))
		throw new Error("its end is missing");
	if (location.hash)
		document.getElementById(location.hash.slice(1))?.scrollIntoView();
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
