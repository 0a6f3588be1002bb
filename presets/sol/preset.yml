name: Sol
description: The standard tools, with Tiller's Sol workflow on for any model. 标准工具，并对任何模型启用 Sol 工作流。
