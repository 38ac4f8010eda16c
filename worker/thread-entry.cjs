// Piscina would require() the thread's module, and Node 20 aborts the whole process if a thread is stopped in the middle of that.
const loading = import('./thread.js');

/** @param {import('./pool/job.ts').Job} job */
exports.runJob = async (job) => (await loading).default(job);

/** @param {import('./evaluation/member-job.ts').MemberJob} job */
exports.runMember = async (job) => (await loading).runMember(job);

/** @param {import('../shared/numeric/neighbours/search-jobs.ts').SearchJob} job */
exports.runSearchJob = async (job) => (await loading).runSearchJob(job);

/** @param {import('./evaluation/selecting.ts').PartJob} job */
exports.selectPart = async (job) => (await loading).selectPart(job);
