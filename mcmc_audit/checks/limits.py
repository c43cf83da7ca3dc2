"""Every threshold of the audit, with its reason."""

# The usual limits (Vehtari et al., 2021; Betancourt, 2016)

RHAT_LIMIT = 1.01
# R-hat and the MCSE are themselves unreliable below 400, however few the chains.
LEAST_ESS, ESS_PER_CHAIN = 400, 100
EBFMI_LIMIT = 0.3
K_LIMIT = 0.7

# Borderline: so near a limit that another seed could as well fall on its other side

RHAT_BORDERLINE = 1.02
ESS_BORDERLINE = 0.8  # as a share of the least ESS
EBFMI_BORDERLINE = 0.27

# Chance. The quantities of a run share each allowance, so that a large model is
# flagged no more often than a small one.

# The share of healthy runs that each of our own checks may flag.
FALSE_ALARMS = 0.001
# The same for R-hat outside the effects. Any lower, and a chain that is off by half
# an SD in one of 1,000 quantities would too often be taken for chance.
RHAT_FALSE_ALARMS = 0.05
# Two runs disagree if a mean differs by this many standard errors. MCSEs are estimates
# too, and many means are compared, so the usual two would often be chance.
APART = 5

# Tree depth

# Rarer hits, beside a good R-hat and ESS, cost neither accuracy nor much time.
FEW_DEPTH_HITS = 0.01
# Where no limit is recorded, this share of trees at the greatest depth gives it away.
PILED_UP = 0.2
# A mean depth of 7 is 127 steps a draw. A well-scaled regression takes 7 to 63.
DEEP_TREES = 7

# Movement

# A step this small moves nothing: a tuned one is near 0.1, and 0.0001 along a ridge.
COLLAPSED_STEP = 1e-7
# Out and back is two moves, and may be an accident of the start.
LEAST_MOVES = 3
# A chain does not stand still by chance beside one that moves this often.
MANY_MOVES = 60
# A step this many times smaller than is usual is as good as none.
NO_STEP = 1000
# A standstill may be this many times what chance gives, since some values hold a
# chain longer than others. Under this share of a chain it moves no estimate.
STANDSTILL_MARGIN, BRIEF_STANDSTILL = 3, 0.01
# The relative error of arithmetic, and that of a file with six digits. A constant
# flickers between at most a few neighbouring values.
ARITHMETIC_ERROR, SIX_DIGIT_ERROR, FLICKER_VALUES = 1e-14, 2e-5, 8
# A quantity with fewer values is treated as discrete.
MANY_VALUES = 50

# Rounding to a step of g adds noise of variance g² / 12. At half an SD that is 2% of
# the variance, which is as much as an R-hat of 1.01 stands for. At a quarter, it adds
# 0.01 to the E-BFMI.
COARSE, COARSE_ENERGY = 1 / 2, 1 / 4
# A discrete quantity, such as a share of ten trials, seldom uses so many digits.
ROUNDED_DIGITS = 4
# No file keeps fewer than three digits, so a step above this share of a value is real.
LAST_DIGIT = 0.01

# Copies

# At lags up to this one a chain may well resemble itself.
MEMORY = 50
# So many passages of three draws do not all recur at one lag by chance.
MANY_REPEATS = 20
# Past a few chains a match between two is faint, and they are searched in pairs too.
# That is slow, so it is done for so many chains at most, on so many last draws.
FEW_CHAINS, MOST_CHAINS, MOST_DRAWS = 4, 64, 2000
# A distant match under this share of the nearest ones is only a memory that fades.
FADING = 0.9
# A peak is followed up, pair by pair, from this share of its limit. With more chains
# than the second figure, the share falls in proportion.
FAINT_PEAK, FAINT_CHAINS = 0.7, 6
# Ties prove nothing in a quantity that returns to each value this often.
RETURNS = 5
# Stan numbers a job's chains from 1. Ids past this are more likely a cluster's own.
LAST_CHAIN_ID = 16
# Fewer chains than this are never an array's draws with the axes swapped.
SWAPPED_CHAINS = 100

# Tails

# brms's default priors, Student's t with three degrees of freedom, have a k of a third
# and must pass. However long the run, a k just over the limit may be estimation error.
K_HEALTHY, K_CLEARLY = 0.35, 0.75
# A tail is long if its last draw is this many times as far out as its twentieth last.
# In a normal tail the ratio is 1.5.
LONG_TAIL, TAIL_DRAWS = 3, 20
# A normal variable's 1% distance from its median is this many times its 10% distance.
NORMAL_GROWTH = 1.6
# In half-widths of the 90% interval: a first draw, or any draw, that deserves a look.
ODD_START, ODD_DRAW = 2, 8
# Stray draws matter once they raise the SD by a tenth.
INFLATED = 1.1
# One long excursion leaves the mean under this share of the ESS that the ranks show.
EXCURSION = 0.5
# An SD whose MCSE is this share of it rests on a few draws. If on one, it is a half.
UNSTEADY_SD = 0.25
# The MCSE of an interval's end, over its distance from the median. In 4,000
# independent draws it is 0.02 for a normal variable, and 0.1 for a Cauchy one.
UNSTEADY_END = 0.15
# It is measured over so many standard errors either way, since a ratio's end may lie
# just beside a gap, which another run would cross.
END_REACH = 3

# Warmup

# Stan needs this much warmup to learn each parameter's scale in the usual way, and
# with a third of it has no time to. Its default is enough for nearly every model.
FULL_WARMUP, HARDLY_ANY_WARMUP, DEFAULT_WARMUP = 150, 50, 1000
# Tuned chains end with step sizes within this factor of one another.
UNEVEN_STEPS = 3
# Tuning changes the step size at least this often, and stops this far from the end.
# Joining two runs changes it once, and jitter changes it to the very end.
TUNING_CHANGES, TUNED_DRAWS = 5, 20
# The later draws are a poor yardstick for drift unless they are worth many more.
SURE_ESS = 20
# In standard errors, and in SDs of the later draws. A chain that merely wanders, and so
# has not settled, is seldom as far as the last from where it began.
DRIFT, FAR, VERY_FAR = 6, 6, 20
# On a way in, the first tenth lies at least half as far out as the whole of it.
OPENING, AS_FAR = 0.1, 0.5
# Drop a quarter more than it took to settle, but leave a tenth of the run to judge.
BURN_IN_MARGIN, MOST_BURN_IN = 1.25, 0.9

# Causes, from the draws

# Shorter chains show no pattern that one cause gives and the others do not.
LEAST_DRAWS_FOR_A_CAUSE = 40
# Causes are sought in so many of the worst quantities, and ridges among so many.
SUSPECTS, RIDGE_SUSPECTS = 20, 100
# Drift is slow to measure, and shows in the worst few quantities if in any.
DRIFTERS = 5
# Chains plainly disagree above this R-hat, which was long the usual limit.
FAR_APART = 1.1
# Chains are in different modes if each has this ESS alone, and they lie so many of
# their own SDs apart. Slow chains in one mode have no such ESS.
MIXES_ALONE, MODE_GAP = 25, 1.5
# At this correlation a ridge is 14 times as long as it is wide.
RIDGE = 0.99
# The design must imply this much of it, or the two may merely be drifting together.
RIDGE_BY_DESIGN = 0.9
# A variable is far from zero if its mean is so many SDs away. Centring then matters.
OFF_CENTRE = 1
# The ratio of an SD's 95% point to its 5% point that makes a funnel, and the ratio
# that will do where many divergences lie far out at one end.
WIDE_SD, FAIRLY_WIDE_SD = 3, 1.5
# So few groups say little of their SD, and so few divergences little of their place.
FEW_LEVELS, FEW_DIVERGENCES = 6, 10
# Divergences gather at one end of an SD if this share lie on one side of its median,
# and their mean normal score is so many standard errors from zero. With no SD in
# mind, every quantity is tried, and more is asked.
ONE_SIDED, GATHERED, GATHERED_ANYWHERE = 2 / 3, 2.5, 4
# Fewer than this have no place.
LEAST_DIVERGENCES = 3
# A mean normal score that is off centre, and one that is far out.
LEANING, FAR_OUT = 0.5, 1
# The SD of centred effects correlates with the log density more strongly than this.
LEADS_THE_DENSITY = -0.7
# With no model, a quantity is taken for an SD if this many others spread out with it,
# at this correlation. That of a normal effect with a widely ranging SD is about 0.5.
GROUP_MEMBERS, WIDENING = 3, 0.25
# Past this share of divergences, no step size is small enough.
MANY_DIVERGENCES = 0.1
# The steps by which the target acceptance rate is raised. A sampler that accepts more
# than the last figure has taken the first step, whether or not that is recorded.
ACCEPTANCE_TARGETS, ACCEPTS_NEARLY_ALL = (0.99, 0.999), 0.985
# Stan's and PyMC's default.
DEFAULT_ACCEPTANCE = 0.8
# Two more levels allow paths four times as long.
DEEPER = 2
# The last target makes paths so long that many would hit a limit under this.
ROOMY_DEPTH = 12

# Run length

# A run that needs more than so many times its length has crossed its range too seldom
# for its ESS to be believed: any slow drift has an R-hat that matches its own tiny ESS.
MOST_LENGTHENING = 20
# The share of the least ESS from which that length gives what R-hat needs. In four
# chains it is an ESS of 50, which becomes 1,000.
BELIEVABLE_ESS = 1 / 8
# A short run overstates its ESS, and a chain alone does so more.
OVERSTATED, OVERSTATED_ALONE = 1.3, 1.5
# Without group-level terms, Stan's ESS is several times this share of its draws.
SLOW = 0.1
# A coefficient's 90% interval reaches this many times farther on one side when it
# runs off, and no length of run then helps.
LOPSIDED = 1.4
# Aim this far above the least ESS, and accept this risk of being flagged again.
ESS_MARGIN, RISK = 1.5, 0.02
# So many times the draws tell an R-hat that is due to chance from one that is not.
TRIAL_LENGTH = 3
# Stan's defaults, which are a fair first try.
DEFAULT_CHAINS, DEFAULT_DRAWS = 4, 1000

# Causes, from the model and its data

# What is no fault in so many rows is none in all, so large data are screened on these.
# Where a fault is seen, it is looked for again in this many times as many.
SCREENED_ROWS, MORE_ROWS = 2000, 20
# What is left of an aliased column, once the others are taken out, is rounding error.
# The cube of a year leaves 1e-5.
ALIASED = 1e-9
# A weight this small, on columns of length 1, is rounding error too.
NEGLIGIBLE = 1e-6
# Past a few cells or terms, more of them add nothing to the evidence.
FACTS_SHOWN = 3
# No regression has a higher power of a predictor than this.
HIGHEST_POWER = 9
# A numeric predictor with no more values than this is tabulated like a factor.
FEW_VALUES = 3
# Beyond 10 on a logit scale, an odds ratio of 22,000, no data tell values apart.
RUNS_OFF = 10
# A non-linear parameter's scale is not known, but one with no bound goes far past this.
RUNS_OFF_ANY_SCALE = 1e4
# Stan's warmup never takes a parameter's SD for less than about 0.003, so one that is
# ten times smaller needs ten times the steps. A predictor is to blame if its own SD
# is past these bounds.
TINY_COEFFICIENT, LARGE_PREDICTOR, TINY_PREDICTOR = 3e-4, 100, 1e-3
# Stan starts a coefficient between -2 and 2, and with this predictor may never recover.
HUGE_PREDICTOR = 1e4
# The SD of a prior that allows any odds ratio met in practice (Gelman et al., 2008),
# and of one on the log of a scale, which allows a factor of 7 either way.
COEFFICIENT_PRIOR, LOG_SCALE_PRIOR = 2.5, 1
# They are meant for a predictor whose SD is within this factor of 1, or for a factor.
USUAL_SPREAD = 2
# The priors of a mixture's components lie so many of their SDs apart.
COMPONENTS_APART = 10
