// The first screen: what ordering gained over all runs, and the verdicts, in plain words.

/**
 * @typedef {object} Finding
 * @property {"good" | "doubt" | "bad" | "plain"} tone
 * @property {string} verdict
 * @property {string} detail
 */

const TONE_MARKS = {
	good: "✓",
	doubt: "?",
	bad: "✗",
	plain: "·"
};

/**
 * @param {Gain} gain
 * @param {Module[]} modules
 */
function gainHeadline({before, after, floor}, modules)
{
	if (!modules.some(isCompared))
		return `A run touches ${formatOverFloor(after, floor)}.`;
	const isPredicted = modules.some(module => lastLayout(module).predicted);
	if (after === before)
		return isPredicted ? "Ordering would gain nothing." : "Ordering gained nothing.";
	const amount = formatPercent(shareOf(Math.abs(after - before), before));
	return `With ordering, a run ${isPredicted ? "would touch" : "touches"} ${amount} ` +
		`${after < before ? "fewer" : "more"} pages of code.`;
}

/**
 * @param {LayoutData} data
 * @param {number[]} runs
 */
function rangeOfGains(data, runs)
{
	const names = runNames(data.runs);
	const sorted = runs.map(run => ({run, ...gainOf(data.modules, [run])}))
			       .sort((a, b) => b.after * a.before - a.after * b.before);
	const [worst, best] = [sorted[0], sorted[sorted.length - 1]].map(
		({run, before, after}) => `${formatChange(before, after)} (${names[run]})`);
	return ` The worst run has ${worst}, and the best ${best}.`;
}

/**
 * @param {Gain} gain
 * @param {LayoutData} data
 * @param {number[]} runs
 */
function gainDetail(gain, data, runs)
{
	const {modules} = data, hasBefore = modules.some(isCompared);
	/** @param {number} pages */
	const amount = pages => `${meanPages(pages)} (${formatBytes(pages * data.page_size)})`;
	const subject = runs.length > 1 ? `Over all ${formatCount(runs.length)} runs, the mean is`
					: "The one run touches";
	const scope = modules.length > 1 ? ` in ${formatCount(modules.length)} modules` : "";
	const pages = hasBefore ? `${amount(gain.before)} before and ${amount(gain.after)} after`
				: amount(gain.after);
	return `${subject} ${pages}${scope}.` +
		(hasBefore && runs.length > 1 ? rangeOfGains(data, runs) : "") +
		` The floor, which is what the functions that ran would fill if packed, is ` +
		`${formatMean(gain.floor)}.`;
}

/** @param {Module[]} modules */
function basisOfGain(modules)
{
	const predicted = modules.filter(module => lastLayout(module).predicted);
	if (predicted.some(module => !module.order))
		return "This is a prediction and the best case: the order is made from these same runs.";
	if (predicted.length)
		return "This is a prediction. A link with the order would prove it.";
	return modules.some(isCompared)
		? "Both builds are real links."
		: "To see what ordering gained, name the unordered build with `--before`.";
}

/**
 * @param {Finding} finding
 * @param {string} [section] the one that has more
 */
function findingLine({tone, verdict, detail}, section)
{
	const mark = element("span", tone, TONE_MARKS[tone]);
	mark.setAttribute("aria-hidden", "true");
	return element("li", "", mark,
		element("p", "",
			element("strong", tone, section ? sectionLink(verdict, section) : verdict),
			" ", ...prose(detail)));
}

/**
 * @param {About} about
 * @param {LayoutData} data
 * @param {HTMLElement[]} findings
 */
function addSummary(about, data, findings)
{
	const runs = activeRuns(data), gain = gainOf(data.modules, runs);
	const section = element("section", "",
		element("div", "stack", element("h2", "headline", gainHeadline(gain, data.modules)),
			element("p", "", gainDetail(gain, data, runs), " ",
				...prose(basisOfGain(data.modules)))),
		element("ul", "findings", ...findings), notice(otherCodeWarning(gain)),
		notice(runs.some(run => !data.runs[run].is_complete) &&
			"Not every trace shows all that ran, so real runs may touch more pages."),
		notice(about.left_out.length > 0 &&
			`These figures leave out ${listOf(about.left_out)}. The notes say why.`));
	section.id = "summary";
	byId("sections").append(section);
}
