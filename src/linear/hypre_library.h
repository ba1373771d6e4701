/* hypre, which is loaded on first use since it brings MPI with it. */
#ifndef DUET_LINEAR_HYPRE_LIBRARY_H
#define DUET_LINEAR_HYPRE_LIBRARY_H

#include "base/error.h"
#include "base/late_library.h"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <HYPRE_struct_ls.h>

#if HYPRE_RELEASE_NUMBER < 22900
#define HYPRE_Initialize HYPRE_Init
#endif

/* clang-format off */
#define DUET_HYPRE_FUNCTIONS(each) \
    each(HYPRE_Initialize) each(HYPRE_ClearAllErrors) \
    each(HYPRE_PCGSetTol) each(HYPRE_PCGSetTwoNorm) each(HYPRE_PCGSetMaxIter) each(HYPRE_PCGGetConverged) \
    each(HYPRE_StructGridCreate) each(HYPRE_StructGridSetExtents) each(HYPRE_StructGridSetPeriodic) \
    each(HYPRE_StructGridAssemble) each(HYPRE_StructGridDestroy) \
    each(HYPRE_StructStencilCreate) each(HYPRE_StructStencilSetElement) each(HYPRE_StructStencilDestroy) \
    each(HYPRE_StructMatrixCreate) each(HYPRE_StructMatrixSetSymmetric) each(HYPRE_StructMatrixInitialize) \
    each(HYPRE_StructMatrixSetBoxValues) each(HYPRE_StructMatrixAssemble) each(HYPRE_StructMatrixDestroy) \
    each(HYPRE_StructVectorCreate) each(HYPRE_StructVectorInitialize) each(HYPRE_StructVectorAssemble) \
    each(HYPRE_StructVectorSetBoxValues) each(HYPRE_StructVectorSetConstantValues) \
    each(HYPRE_StructVectorGetBoxValues) each(HYPRE_StructVectorDestroy) \
    each(HYPRE_StructPFMGCreate) each(HYPRE_StructPFMGSetMaxIter) each(HYPRE_StructPFMGSetTol) \
    each(HYPRE_StructPFMGSetZeroGuess) each(HYPRE_StructPFMGSetRelaxType) each(HYPRE_StructPFMGSetRAPType) \
    each(HYPRE_StructPFMGSetup) each(HYPRE_StructPFMGSolve) each(HYPRE_StructPFMGDestroy) \
    each(HYPRE_StructPCGCreate) each(HYPRE_StructPCGSetPrecond) each(HYPRE_StructPCGSetup) \
    each(HYPRE_StructPCGSolve) each(HYPRE_StructPCGDestroy) \
    each(HYPRE_IJMatrixCreate) each(HYPRE_IJMatrixSetObjectType) each(HYPRE_IJMatrixSetDiagOffdSizes) \
    each(HYPRE_IJMatrixInitialize) each(HYPRE_IJMatrixSetValues) each(HYPRE_IJMatrixAssemble) \
    each(HYPRE_IJMatrixGetObject) each(HYPRE_IJMatrixDestroy) \
    each(HYPRE_IJVectorCreate) each(HYPRE_IJVectorSetObjectType) each(HYPRE_IJVectorInitialize) \
    each(HYPRE_IJVectorSetValues) each(HYPRE_IJVectorAssemble) each(HYPRE_IJVectorGetObject) \
    each(HYPRE_IJVectorGetValues) each(HYPRE_IJVectorDestroy) each(HYPRE_ParVectorSetConstantValues) \
    each(HYPRE_BoomerAMGCreate) each(HYPRE_BoomerAMGSetMaxIter) each(HYPRE_BoomerAMGSetTol) \
    each(HYPRE_BoomerAMGSetCoarsenType) each(HYPRE_BoomerAMGSetInterpType) each(HYPRE_BoomerAMGSetMaxLevels) \
    each(HYPRE_BoomerAMGSetCycleRelaxType) \
    each(HYPRE_BoomerAMGSetup) each(HYPRE_BoomerAMGSolve) each(HYPRE_BoomerAMGDestroy) \
    each(HYPRE_ParCSRPCGCreate) each(HYPRE_ParCSRPCGSetPrecond) each(HYPRE_ParCSRPCGSetup) \
    each(HYPRE_ParCSRPCGSolve) each(HYPRE_ParCSRPCGDestroy)
/* clang-format on */

typedef struct {
    DUET_HYPRE_FUNCTIONS(DUET_DECLARE_FUNCTION)
    MPI_Comm self;
} duet_hypre_calls;

/* To be used only during a turn. */
extern const duet_hypre_calls *const duet_hypre;

/* hypre is not thread-safe, so threads take turns. Only a turn that began with DUET_OK is ended. */
duet_status duet_hypre_begin_turn(duet_error *err);
void duet_hypre_end_turn(void);

/* Conjugate gradients of either interface, which stop on the residual's 2-norm. */
void duet_hypre_set_goal(HYPRE_Solver gradients, double tolerance, int most_iterations);
bool duet_hypre_has_converged(HYPRE_Solver gradients);

#endif
