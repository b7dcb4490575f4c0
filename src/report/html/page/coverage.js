// Which functions ran in any of the runs: in all, and by module.

/**
 * @typedef {object} Totals
 * @property {number} functions
 * @property {number} covered
 * @property {number} bytes
 * @property {number} covered_bytes
 * @property {number} [only_in_tests] of those that are covered
 * @property {number} [unknown] of the others
 */

/** @typedef {Totals & {module: string}} ModuleTotals */

/**
 * What `coverage --summary --format json` writes.
 * @typedef {object} CoverageData
 * @property {string} [unit]
 * @property {boolean} complete
 * @property {Totals} summary
 * @property {ModuleTotals[]} modules
 * @property {{module: string}[]} [not_counted]
 * @property {CoverageChanges} [baseline]
 */

/** @param {CoverageData} coverage */
function unseenLabel({complete})
{
	return complete ? "Never ran" : "Not seen";
}

/** @param {Totals} totals */
function formatCovered({covered, functions})
{
	return formatPercent(coveredShare(covered, functions));
}

/**
 * @param {CoverageData} coverage
 * @returns {Finding}
 */
function coverageFinding({unit, complete, summary, not_counted, baseline})
{
	const lost = baseline?.no_longer_covered.length;
	const kind = unit === "source" ? "source functions" : "functions";
	const least = !complete || summary.unknown ? "At least " : "";
	return {
		tone: not_counted || lost ? "doubt" : "plain",
		verdict: `${least}${formatCovered(summary)} of the ${kind} ran.`,
		detail: `That is ${formatCount(summary.covered)} of ${
				formatCount(summary.functions)}.` +
			(lost ? ` ${counted(lost, "function")} ran in the last release and not now.`
			      : "") +
			(not_counted ? ` ${
					       counted(not_counted.length,
						       "file")} could not be counted.`
				     : ""),
	};
}

/** @param {CoverageData} coverage */
function coverageFigures(coverage)
{
	const {functions, covered, bytes, covered_bytes, only_in_tests, unknown} = coverage.summary;
	const unseen = functions - covered - (unknown ?? 0);
	/** @type {Figure[]} */
	const list = [
		{
			label: coverage.unit === "source" ? "Source functions that ran"
							  : "Functions that ran",
			value: formatCovered(coverage.summary),
			note: `${formatCount(covered)} of ${formatCount(functions)}` +
				(only_in_tests ? `, ${formatCount(only_in_tests)} only in tests`
					       : ""),
		},
		{
			label: "Their share of the code",
			value: formatPercent(coveredShare(covered_bytes, bytes)),
			note: `${formatBytes(covered_bytes)} of ${formatBytes(bytes)}`
		},
	];
	const label = unseenLabel(coverage);
	if (unknown)
		list.push({label, value: formatCount(unseen), note: "functions"}, {
			label: "Not known",
			value: formatCount(unknown),
			note: "may have run unwatched"
		});
	else
		list.push({
			label,
			value: formatBytes(bytes - covered_bytes),
			note: `in ${counted(unseen, "function")}`
		});
	return figures(list);
}

/**
 * @param {CoverageData} coverage
 * @param {SourceBrowser} browser
 */
function coverageByModule({modules, summary}, browser)
{
	/** @type {Column<ModuleTotals>[]} */
	const columns = [
		{
			title: "Module",
			classes: "wide",
			cell: item => browser.moduleLink(modules.indexOf(item), item.module)
		},
		numberColumn("Functions", item => item.functions),
		numberColumn("Ran", item => coveredShare(item.covered, item.functions), shareBar),
	];
	if (summary.only_in_tests)
		columns.push(numberColumn("Only in tests", item => item.only_in_tests ?? 0));
	return new Table(columns, modules.slice().sort((a, b) => b.functions - a.functions), 8)
		.element;
}

/**
 * Adds the totals at once, and the lists when the names have been unpacked.
 * @param {CoverageData} coverage
 * @param {number} runCount
 */
async function addCoverage(coverage, runCount)
{
	const section = addSection("coverage", "Coverage",
		runCount > 1 &&
			element("span", "quiet", `all ${formatCount(runCount)} runs together`));
	const body = element("div", "stack wide-gaps",
		notice(!coverage.complete &&
			"These traces do not show every call, " +
				"so a function that was not seen may have run."),
		coverageFigures(coverage));
	section.append(body);

	/** @type {[SourceFile[], FunctionTable]} */
	const [files, table] = await Promise.all([
		readData("sources"),
		readData("covered-functions").then(own => own ?? readData("functions-0"))
	]);
	const browser = new SourceBrowser(unpackFunctions(files, table), coverage);
	if (coverage.modules.length > 1)
		body.append(coverageByModule(coverage, browser));
	if (!browser.hasSources)
		body.append(element("p", "quiet",
			"There is no debug information, so there is no view by directory and file."));
	body.append(browser.element);
	followPlace(settings => browser.select(settings));
}
