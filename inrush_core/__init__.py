"""The inrush framework. These names, with `cli`, `sklearn` and `testing`, are its public API."""

from typing import TYPE_CHECKING

from inrush_core.lazy import lazy_names as lazy_names

if TYPE_CHECKING:
    from inrush_core.data.arrays import Array as Array
    from inrush_core.data.arrays import State as State
    from inrush_core.data.arrays import nest as nest
    from inrush_core.data.arrays import softmax as softmax
    from inrush_core.data.arrays import unnest as unnest
    from inrush_core.data.dataset import Dataset as Dataset
    from inrush_core.data.dataset import ReadOptions as ReadOptions
    from inrush_core.data.folds import Split as Split
    from inrush_core.data.folds import assign_folds as assign_folds
    from inrush_core.data.gaps import sparse_columns as sparse_columns
    from inrush_core.data.rows import Rows as Rows
    from inrush_core.errors import DataError as DataError
    from inrush_core.errors import InrushError as InrushError
    from inrush_core.errors import ModelFileError as ModelFileError
    from inrush_core.errors import PluginError as PluginError
    from inrush_core.errors import RecipeError as RecipeError
    from inrush_core.errors import suggest as suggest
    from inrush_core.evaluation.calibration import fit_sharpness as fit_sharpness
    from inrush_core.evaluation.calibration import probabilities as probabilities
    from inrush_core.evaluation.calibration import to_logits as to_logits
    from inrush_core.evaluation.fits import Fold as Fold
    from inrush_core.evaluation.learning import LearningCurve as LearningCurve
    from inrush_core.evaluation.learning import learning_curve as learning_curve
    from inrush_core.evaluation.metrics import Metrics as Metrics
    from inrush_core.evaluation.metrics import site_interval as site_interval
    from inrush_core.evaluation.samples import SampleScores as SampleScores
    from inrush_core.evaluation.sharing import share_fits as share_fits
    from inrush_core.evaluation.validation import Validation as Validation
    from inrush_core.evaluation.validation import run as run
    from inrush_core.evaluation.validation import validate as validate
    from inrush_core.evaluation.validation import validate_dataset as validate_dataset
    from inrush_core.files import atomic_write as atomic_write
    from inrush_core.files import check_output as check_output
    from inrush_core.files import write_all as write_all
    from inrush_core.files import write_file as write_file
    from inrush_core.fitting.driver import Minimum as Minimum
    from inrush_core.fitting.driver import minimize as minimize
    from inrush_core.fitting.model_file import SavedModel as SavedModel
    from inrush_core.fitting.model_file import is_model_file as is_model_file
    from inrush_core.fitting.model_file import load_model as load_model
    from inrush_core.fitting.model_file import save_model as save_model
    from inrush_core.fitting.pipeline import Model as Model
    from inrush_core.fitting.pipeline import fit as fit
    from inrush_core.fitting.pipeline import fit_rows as fit_rows
    from inrush_core.fitting.provenance import provenance as provenance
    from inrush_core.frames import Tabular as Tabular
    from inrush_core.frames import as_frame as as_frame
    from inrush_core.frames import html_table as html_table
    from inrush_core.messages import Message as Message
    from inrush_core.messages import choose_language as choose_language
    from inrush_core.messages import joined as joined
    from inrush_core.messages import listed as listed
    from inrush_core.messages import message_from_json as message_from_json
    from inrush_core.messages import message_to_json as message_to_json
    from inrush_core.messages import paragraphs as paragraphs
    from inrush_core.messages import speaking as speaking
    from inrush_core.messages import tr as tr
    from inrush_core.messages import tr_in as tr_in
    from inrush_core.messages import tr_plural as tr_plural
    from inrush_core.messages import translate as translate
    from inrush_core.paper.runs import learning_sheet as learning_sheet
    from inrush_core.paper.runs import run_sheets as run_sheets
    from inrush_core.paper.runs import write_run as write_run
    from inrush_core.paper.sheet import Sheet as Sheet
    from inrush_core.plugin.box import Box as Box
    from inrush_core.plugin.catalog import describe_plugin as describe_plugin
    from inrush_core.plugin.catalog import list_plugins as list_plugins
    from inrush_core.plugin.configured import Part as Part
    from inrush_core.plugin.contracts import API_VERSION as API_VERSION
    from inrush_core.plugin.contracts import Batch as Batch
    from inrush_core.plugin.contracts import Budget as Budget
    from inrush_core.plugin.contracts import Facts as Facts
    from inrush_core.plugin.contracts import FeatureLearner as FeatureLearner
    from inrush_core.plugin.contracts import Learner as Learner
    from inrush_core.plugin.contracts import Optimizer as Optimizer
    from inrush_core.plugin.contracts import Plugin as Plugin
    from inrush_core.plugin.contracts import Preprocessor as Preprocessor
    from inrush_core.plugin.contracts import Proposals as Proposals
    from inrush_core.plugin.contracts import Readout as Readout
    from inrush_core.plugin.contracts import Splitter as Splitter
    from inrush_core.plugin.contracts import TrainedLearner as TrainedLearner
    from inrush_core.plugin.estimators import EstimatorLearner as EstimatorLearner
    from inrush_core.plugin.estimators import SamplerPreprocessor as SamplerPreprocessor
    from inrush_core.plugin.estimators import TransformerPreprocessor as TransformerPreprocessor
    from inrush_core.plugin.hookspecs import Register as Register
    from inrush_core.plugin.hookspecs import hookimpl as hookimpl
    from inrush_core.plugin.loops import LoopOptimizer as LoopOptimizer
    from inrush_core.plugin.registry import Registry as Registry
    from inrush_core.plugin.registry import default_registry as default_registry
    from inrush_core.plugin.registry import register as register
    from inrush_core.plugin.settings import setting as setting
    from inrush_core.progress import show_progress as show_progress
    from inrush_core.progress import task as task
    from inrush_core.progress import track_progress as track_progress
    from inrush_core.recipe.files import RecipeLike as RecipeLike
    from inrush_core.recipe.files import bundled_recipes as bundled_recipes
    from inrush_core.recipe.files import load_recipe as load_recipe
    from inrush_core.recipe.overrides import Overrides as Overrides
    from inrush_core.recipe.schema import Recipe as Recipe
    from inrush_core.recipe.tables import TableLike as TableLike
    from inrush_core.recipe.tables import read_dataset as read_dataset
    from inrush_core.recipe.tables import with_features as with_features
    from inrush_core.scaffold import new_plugin as new_plugin
    from inrush_core.serializing import csv_ready as csv_ready
    from inrush_core.serializing import json_ready as json_ready
    from inrush_core.study.design import StudyPlan as StudyPlan
    from inrush_core.study.design import plan_study as plan_study
    from inrush_core.study.result import Curve as Curve
    from inrush_core.study.result import StudyResult as StudyResult
    from inrush_core.study.result import StudyTable as StudyTable
    from inrush_core.study.result import StudyVariant as StudyVariant
    from inrush_core.study.result import Sweep as Sweep
    from inrush_core.study.result import load_study as load_study
    from inrush_core.study.runner import run_study as run_study
    from inrush_core.study.spec import bundled_studies as bundled_studies
    from inrush_core.study.wording import study_sheets as study_sheets
    from inrush_core.workers import share_out as share_out
    from inrush_core.workers import using_cores as using_cores
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "data.arrays": "Array State nest softmax unnest",
            "data.dataset": "Dataset ReadOptions",
            "data.folds": "Split assign_folds",
            "data.gaps": "sparse_columns",
            "data.rows": "Rows",
            "errors": "DataError InrushError ModelFileError PluginError RecipeError suggest",
            "evaluation.calibration": "fit_sharpness probabilities to_logits",
            "evaluation.fits": "Fold",
            "evaluation.learning": "LearningCurve learning_curve",
            "evaluation.metrics": "Metrics site_interval",
            "evaluation.samples": "SampleScores",
            "evaluation.sharing": "share_fits",
            "evaluation.validation": "Validation run validate validate_dataset",
            "files": "atomic_write check_output write_all write_file",
            "fitting.driver": "Minimum minimize",
            "fitting.model_file": "SavedModel is_model_file load_model save_model",
            "fitting.pipeline": "Model fit fit_rows",
            "fitting.provenance": "provenance",
            "frames": "Tabular as_frame html_table",
            "messages": "Message choose_language joined listed message_from_json "
            "message_to_json paragraphs speaking tr tr_in tr_plural translate",
            "paper.runs": "learning_sheet run_sheets write_run",
            "paper.sheet": "Sheet",
            "plugin.catalog": "describe_plugin list_plugins",
            "plugin.configured": "Part",
            "plugin.box": "Box",
            "plugin.contracts": "API_VERSION Batch Budget Facts FeatureLearner Learner "
            "Optimizer Plugin Preprocessor Proposals Readout Splitter "
            "TrainedLearner",
            "plugin.estimators": "EstimatorLearner SamplerPreprocessor TransformerPreprocessor",
            "plugin.hookspecs": "Register hookimpl",
            "plugin.loops": "LoopOptimizer",
            "plugin.registry": "Registry default_registry register",
            "plugin.settings": "setting",
            "progress": "show_progress task track_progress",
            "recipe.files": "RecipeLike bundled_recipes load_recipe",
            "recipe.overrides": "Overrides",
            "recipe.schema": "Recipe",
            "recipe.tables": "TableLike read_dataset with_features",
            "scaffold": "new_plugin",
            "serializing": "csv_ready json_ready",
            "study.design": "StudyPlan plan_study",
            "study.result": "Curve StudyResult StudyTable StudyVariant Sweep load_study",
            "study.runner": "run_study",
            "study.spec": "bundled_studies",
            "study.wording": "study_sheets",
            "workers": "share_out using_cores",
        },
    )
