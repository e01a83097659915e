"""The inrush framework. These names, with `cli`, `sklearn` and `testing`, are its public API."""

from typing import TYPE_CHECKING

from inrush_core.lazy import lazy_names as lazy_names

if TYPE_CHECKING:
    from inrush_core.arrays import Array as Array
    from inrush_core.arrays import State as State
    from inrush_core.arrays import nest as nest
    from inrush_core.arrays import unnest as unnest
    from inrush_core.calibration import fit_sharpness as fit_sharpness
    from inrush_core.calibration import probabilities as probabilities
    from inrush_core.calibration import softmax as softmax
    from inrush_core.calibration import to_logits as to_logits
    from inrush_core.catalog import describe_plugin as describe_plugin
    from inrush_core.catalog import list_plugins as list_plugins
    from inrush_core.contracts import API_VERSION as API_VERSION
    from inrush_core.contracts import Batch as Batch
    from inrush_core.contracts import Box as Box
    from inrush_core.contracts import Budget as Budget
    from inrush_core.contracts import Facts as Facts
    from inrush_core.contracts import FeatureLearner as FeatureLearner
    from inrush_core.contracts import Learner as Learner
    from inrush_core.contracts import Optimizer as Optimizer
    from inrush_core.contracts import Plugin as Plugin
    from inrush_core.contracts import Preprocessor as Preprocessor
    from inrush_core.contracts import Proposals as Proposals
    from inrush_core.contracts import Readout as Readout
    from inrush_core.contracts import Splitter as Splitter
    from inrush_core.contracts import TrainedLearner as TrainedLearner
    from inrush_core.dataset import Dataset as Dataset
    from inrush_core.dataset import ReadOptions as ReadOptions
    from inrush_core.driver import Minimum as Minimum
    from inrush_core.driver import minimize as minimize
    from inrush_core.errors import DataError as DataError
    from inrush_core.errors import InrushError as InrushError
    from inrush_core.errors import ModelFileError as ModelFileError
    from inrush_core.errors import PluginError as PluginError
    from inrush_core.errors import RecipeError as RecipeError
    from inrush_core.errors import suggest as suggest
    from inrush_core.files import atomic_write as atomic_write
    from inrush_core.files import check_output as check_output
    from inrush_core.folds import Split as Split
    from inrush_core.folds import assign_folds as assign_folds
    from inrush_core.gaps import sparse_columns as sparse_columns
    from inrush_core.hookspecs import Register as Register
    from inrush_core.hookspecs import hookimpl as hookimpl
    from inrush_core.metrics import Metrics as Metrics
    from inrush_core.metrics import site_interval as site_interval
    from inrush_core.model_file import SavedModel as SavedModel
    from inrush_core.model_file import is_model_file as is_model_file
    from inrush_core.model_file import load_model as load_model
    from inrush_core.model_file import save_model as save_model
    from inrush_core.origins import provenance as provenance
    from inrush_core.overrides import Overrides as Overrides
    from inrush_core.part import Part as Part
    from inrush_core.pipeline import Model as Model
    from inrush_core.pipeline import fit as fit
    from inrush_core.plain import csv_ready as csv_ready
    from inrush_core.plain import json_ready as json_ready
    from inrush_core.progress import show_progress as show_progress
    from inrush_core.progress import task as task
    from inrush_core.recipe import Recipe as Recipe
    from inrush_core.recipe_files import RecipeLike as RecipeLike
    from inrush_core.recipe_files import bundled_recipes as bundled_recipes
    from inrush_core.recipe_files import load_recipe as load_recipe
    from inrush_core.registry import Registry as Registry
    from inrush_core.registry import default_registry as default_registry
    from inrush_core.registry import register as register
    from inrush_core.rows import Rows as Rows
    from inrush_core.scaffold import new_plugin as new_plugin
    from inrush_core.settings import setting as setting
    from inrush_core.study.design import plan_study as plan_study
    from inrush_core.study.result import Curve as Curve
    from inrush_core.study.result import StudyResult as StudyResult
    from inrush_core.study.result import StudyTable as StudyTable
    from inrush_core.study.result import Sweep as Sweep
    from inrush_core.study.result import load_study as load_study
    from inrush_core.study.runner import run_study as run_study
    from inrush_core.study.spec import bundled_studies as bundled_studies
    from inrush_core.tables import read_dataset as read_dataset
    from inrush_core.tables import with_features as with_features
    from inrush_core.validation import Fold as Fold
    from inrush_core.validation import Validation as Validation
    from inrush_core.validation import run as run
    from inrush_core.validation import validate as validate
    from inrush_core.wrapper import EstimatorLearner as EstimatorLearner
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "arrays": "Array State nest unnest",
            "calibration": "fit_sharpness probabilities softmax to_logits",
            "catalog": "describe_plugin list_plugins",
            "contracts": "API_VERSION Batch Box Budget Facts FeatureLearner Learner Optimizer "
            "Plugin Preprocessor Proposals Readout Splitter TrainedLearner",
            "dataset": "Dataset ReadOptions",
            "driver": "Minimum minimize",
            "errors": "DataError InrushError ModelFileError PluginError RecipeError suggest",
            "files": "atomic_write check_output",
            "folds": "Split assign_folds",
            "gaps": "sparse_columns",
            "hookspecs": "Register hookimpl",
            "metrics": "Metrics site_interval",
            "model_file": "SavedModel is_model_file load_model save_model",
            "origins": "provenance",
            "overrides": "Overrides",
            "part": "Part",
            "pipeline": "Model fit",
            "plain": "csv_ready json_ready",
            "progress": "show_progress task",
            "recipe": "Recipe",
            "recipe_files": "RecipeLike bundled_recipes load_recipe",
            "registry": "Registry default_registry register",
            "rows": "Rows",
            "scaffold": "new_plugin",
            "settings": "setting",
            "study.design": "plan_study",
            "study.result": "Curve StudyResult StudyTable Sweep load_study",
            "study.runner": "run_study",
            "study.spec": "bundled_studies",
            "tables": "read_dataset with_features",
            "validation": "Fold Validation run validate",
            "wrapper": "EstimatorLearner",
        },
    )
